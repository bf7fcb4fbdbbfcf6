#include "app/base_tree.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// Paths end up in tests' strings, so the checkout's is made as long as the work tree's.
fs::path as_long_as(const fs::path& work_tree, const fs::path& parent) {
  std::string name = work_tree.filename();
  // It is pasted into the build command, where it may stand without quotes.
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  const auto room = std::ssize(work_tree.native()) - std::ssize(parent.native()) - 1;
  name.resize(std::clamp<std::ptrdiff_t>(room, 1, 255), '_');
  return parent / name;
}

fs::path parent_pattern(const fs::path& work_tree) {
  const fs::path temp = fs::canonical(fs::temp_directory_path());
  const fs::path named = temp / "grindgate-XXXXXX";
  return named.native().size() + 2 <= work_tree.native().size() ? named : temp / "XXXXXX";
}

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

BaseTree::BaseTree(const Repository& repository, const std::string& commit)
    : home_(fs::current_path()),
      environment_(current_environment()),
      folder_(parent_pattern(repository.root())),
      root_(as_long_as(repository.root(), folder_.path())) {
  work_tree_names_ = names_of_work_tree(repository.root(), environment_);
  fs::create_directory(root_);
  repository.copy_commit(commit, root_);
  const fs::path here = root_ / home_.lexically_relative(repository.root());
  fs::create_directories(here);
  fs::current_path(here);
}

BaseTree::~BaseTree() {
  for (const auto& [name, value] : environment_) setenv(name.c_str(), value.c_str(), 1);
  std::error_code ignored;
  fs::current_path(home_, ignored);
}

bool BaseTree::holds(const fs::path& path) const {
  const fs::path way = fs::weakly_canonical(fs::absolute(path)).lexically_relative(folder_.path());
  return !way.empty() && *way.begin() != "..";
}

std::string BaseTree::redirected(std::string text) const {
  for (const std::string& name : work_tree_names_) {
    for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
      // TMPDIR may lie in the work tree.
      const bool done = text.compare(at, root_.native().size(), root_.native()) == 0;
      if (!done && is_path_start(text, at, name.size())) text.replace(at, name.size(), root_);
    }
  }
  return text;
}

void BaseTree::redirect_environment() const {
  for (const auto& [name, value] : environment_) {
    std::vector<std::string> entries;
    for (const std::string_view entry : split(value, ':')) {
      const std::string there = redirected(std::string(entry));
      std::error_code absent;
      entries.emplace_back(there != entry && fs::exists(there, absent) ? there : entry);
    }
    setenv(name.c_str(), join(entries, ":").c_str(), 1);
  }
}

}  // namespace grindgate
