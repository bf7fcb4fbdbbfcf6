#include "discover/code_listing.h"

#include <fstream>
#include <map>
#include <optional>
#include <set>

#include "discover/binary.h"
#include "discover/launchers.h"
#include "discover/sandbox.h"
#include "os/child.h"
#include "os/debug_info.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// The target's program and its own libraries. A wrapper stands for the programs among its
// arguments.
std::vector<std::string> object_paths(Target target, const Workspace& workspace) {
  unwrap_launchers(target);
  const auto program = find_program(target.command[0], target.env, workspace);
  if (!program) throw refusal("{} does not exist", target.command[0]);
  target.command[0] = *program;
  target.working_directory = workspace.directory / target.working_directory;
  pass_environment(workspace.env, target);
  if (const Binary binary(target); !binary.is_wrapper()) return binary.own_files();
  std::vector<std::string> paths;
  for (const std::string& argument :
       std::vector(target.command.begin() + 1, target.command.end())) {
    const auto path = find_program(argument, "", target.working_directory);
    if (!path || path->starts_with("/usr/") || path->starts_with("/bin/")) continue;
    target.command = {*path};
    for (std::string& file : Binary(target).own_files()) paths.push_back(std::move(file));
  }
  if (paths.empty()) throw refusal("it is a script, whose programs are not known");
  return paths;
}

CodeListing::Object read_object(const std::string& path, DebugInfo& info, CodeIndex& index) {
  CodeListing::Object object{object_name(path)};
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Frame& frame : info.functions()) {
    const Owner owner = index.owner_of(path, frame);
    if (owner.function.empty() || !seen.emplace(owner.file, owner.function).second) continue;
    object.functions.push_back(
        {"", std::string(owner.function), std::string(owner.file), owner.line});
  }
  return object;
}

// The interpreter that the target's program is, or that its script asks for. A shell does not
// count, nor does an interpreter that is built in the workspace.
std::optional<std::string> interpreter_of(Target target, const Workspace& workspace) {
  static const std::vector<std::string> interpreters = {
      "python", "python[0-9]*", "pypy*", "perl",    "perl5*", "ruby*",  "node",
      "nodejs", "lua",          "lua5*", "luajit*", "php*",   "tclsh*", "java",
      "mono",   "dotnet",       "awk",   "[gm]awk", "Rscript"};
  try {
    unwrap_launchers(target);
  } catch (const Error&) {
    return std::nullopt;
  }
  const auto program = find_program(target.command[0], target.env, workspace);
  if (!program) return std::nullopt;
  std::string start(256, '\0');
  std::ifstream(*program).read(start.data(), std::ssize(start));
  std::string_view line = std::string_view(start).substr(0, start.find('\n'));
  std::vector<std::string_view> words;
  if (consume(line, "#!")) {
    words = split(line, ' ');
  } else if (!std::filesystem::canonical(*program).native().starts_with(
                 std::filesystem::canonical(workspace.directory).native() + '/')) {
    words = {*program};
  }
  for (const std::string_view word : words) {
    std::string name = std::filesystem::path(word).filename();
    if (glob_match_any(interpreters, name)) return name;
  }
  return std::nullopt;
}

}  // namespace

CodeListing list_code(const std::vector<Target>& targets, const Workspace& workspace,
                      CodeIndex& index) {
  CodeListing listing;
  std::map<std::string, std::size_t> by_path;
  for (const Target& target : targets) {
    const auto [objects, is_first] = listing.objects_of.try_emplace(target.name);
    if (!is_first) continue;
    if (const auto name = interpreter_of(target, workspace)) {
      listing.interpreters[target.name] = *name;
      listing.gaps.push_back(target.name + ": it runs " + *name);
      continue;
    }
    try {
      for (const std::string& path : object_paths(target, workspace)) {
        const auto [entry, is_new] =
            by_path.try_emplace(std::filesystem::weakly_canonical(path), listing.objects.size());
        if (is_new) {
          // The entry must have its object, even if the file turns out to be unreadable.
          CodeListing::Object& object = listing.objects.emplace_back();
          DebugInfo info(ElfFile::open(entry->first));
          object = read_object(entry->first, info, index);
          // A library without debug information is often a third party's.
          if (info.problem() && objects->second.empty())
            listing.gaps.push_back(target.name + ": it lacks debug information; build with -g");
        }
        objects->second.push_back(entry->second);
      }
    } catch (const Error& error) {
      if (DeferredInterrupts::is_pending()) throw;
      listing.gaps.push_back(clean_line(target.name + ": " + error.what()));
    }
  }
  return listing;
}

}  // namespace grindgate
