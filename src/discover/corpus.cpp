#include "discover/corpus.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <span>

#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// Adds the files under `root / path` that the remaining parts of a glob match, by their paths from
// `root`. As in a shell, a wildcard matches no leading dot, and "**" follows no link.
void add_matches(const fs::path& root, const fs::path& path, std::span<const std::string> parts,
                 std::set<std::string>& found) {
  std::error_code error;
  if (parts.empty()) {
    if (fs::is_regular_file(root / path, error)) found.insert(path.lexically_normal());
    return;
  }
  const std::string& part = parts[0];
  if (part.find_first_of("*?[\\") == std::string::npos)
    return add_matches(root, path / part, parts.subspan(1), found);
  if (part == "**") add_matches(root, path, parts.subspan(1), found);
  if (!fs::is_directory(root / path, error)) return;
  const fs::directory_iterator entries(root / path, error);
  if (error) throw refusal("cannot read the folder {}: {}", path.string(), error.message());
  for (const auto& entry : entries) {
    const fs::path name = entry.path().filename();
    if (fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
    if (part != "**") {
      add_matches(root, path / name, parts.subspan(1), found);
    } else if (!entry.is_symlink() || !entry.is_directory(error)) {
      add_matches(root, path / name, parts, found);
    }
  }
}

}  // namespace

std::vector<Case> list_inputs(const Target& target, const Workspace& workspace) {
  const fs::path root = fs::weakly_canonical(workspace.directory / target.inputs_folder);
  std::set<std::string> names;
  for (const std::string& glob : target.inputs) {
    std::vector<std::string> parts;
    for (const fs::path& part : fs::path(glob)) parts.push_back(part);
    std::set<std::string> found;
    add_matches(root, "", parts, found);
    // Another commit, in a checkout of its own, may be from before the files were added.
    if (found.empty() && workspace.directory == fs::current_path()) {
      throw bad_input("the inputs of {}: \"{}\" matches no file under {}", target.name, glob,
                      root.string());
    }
    names.merge(found);
  }
  // A relative path keeps the figures the same wherever the project lies.
  const fs::path directory = fs::weakly_canonical(target.working_directory);
  std::vector<Case> cases;
  for (const std::string& name : names) {
    const std::string path = (root / name).lexically_normal().lexically_relative(directory);
    cases.push_back({name, "", path.starts_with('-') ? "./" + path : path});
  }
  return cases;
}

Target with_input(Target target, const Case& input) {
  if (target.inputs.empty()) return target;
  const auto fill_in = [&](std::string& text) {
    text = replace_all(text, input_placeholder, input.selector);
  };
  std::for_each(target.command.begin() + 1, target.command.end(), fill_in);
  for (auto& [name, value] : target.env) fill_in(value);
  if (target.standard_input.starts_with(input_placeholder)) {
    fill_in(target.standard_input);
    target.standard_input = fs::path(target.working_directory) / target.standard_input;
  }
  return target;
}

}  // namespace grindgate
