#include "vcs/checkout.h"

#include <algorithm>

#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

std::vector<std::string> names_of_work_tree(const fs::path& root, const Environment& env) {
  std::vector<std::string> names = {root};
  std::error_code ignored;
  for (fs::path up = env.contains("PWD") ? env.at("PWD") : ""; up.has_relative_path();
       up = up.parent_path()) {
    if (up != root && up.is_absolute() && fs::equivalent(up, root, ignored)) names.push_back(up);
  }
  return names;
}

bool is_path_edge(char c) { return contains(" \t\n=:;,\"'()", {&c, 1}); }

// Whether a path begins with this stretch of the text, and not in the middle of a name.
bool is_path_start(std::string_view text, std::size_t at, std::size_t size) {
  const std::string_view before = text.substr(0, at);
  const std::string_view after = text.substr(at + size);
  const bool after_flag = before.size() >= 2 && before[before.size() - 2] == '-';
  return (before.empty() || is_path_edge(before.back()) || after_flag) &&
         (after.empty() || after[0] == '/' || is_path_edge(after[0]));
}

}  // namespace

Checkout::Checkout(const Repository& repository, const std::string& commit,
                   const Workspace& work_tree, const MirrorPath& path)
    : environment_(work_tree.env),
      work_tree_names_(names_of_work_tree(repository.root(), environment_)),
      // A build holds its own path, so the result cache needs the same path in each run.
      folder_(path.pattern, repository.root().native()),
      root_(path.rest.empty() ? folder_.path() : folder_.path() / path.rest),
      directory_(root_) {
  fs::create_directories(root_);
  repository.copy_commit(commit, root_);
  if (work_tree.directory != repository.root())
    directory_ /= work_tree.directory.lexically_relative(repository.root());
  fs::create_directories(directory_);
}

bool Checkout::holds(const fs::path& path) const {
  const fs::path relative =
      fs::weakly_canonical(directory_ / path).lexically_relative(folder_.path());
  return !relative.empty() && *relative.begin() != "..";
}

std::string Checkout::redirected(std::string text) const {
  for (const std::string& name : work_tree_names_) {
    for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
      // The checkout itself is inside the work tree if TMPDIR is.
      const bool done = text.compare(at, root_.native().size(), root_.native()) == 0;
      if (!done && is_path_start(text, at, name.size())) text.replace(at, name.size(), root_);
    }
  }
  return text;
}

Workspace Checkout::workspace() const {
  Workspace workspace{directory_, {}};
  for (const auto& [name, value] : environment_) {
    std::vector<std::string> entries;
    for (const std::string_view entry : split(value, ':')) {
      const std::string there = redirected(std::string(entry));
      std::error_code absent;
      entries.emplace_back(there != entry && fs::exists(there, absent) ? there : entry);
    }
    workspace.env[name] = join(entries, ":");
  }
  return workspace;
}

}  // namespace grindgate
