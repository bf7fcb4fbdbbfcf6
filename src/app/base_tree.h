#pragma once

#include <filesystem>
#include <string>

#include "vcs/git.h"

namespace grindgate {

// A temporary checkout of a commit. While it lives, the process stands in its counterpart of the
// current directory, so that relative paths lead into it.
class BaseTree {
 public:
  BaseTree(const Repository& repository, const std::string& commit);
  BaseTree(const BaseTree&) = delete;
  BaseTree& operator=(const BaseTree&) = delete;
  ~BaseTree();

  const std::filesystem::path& root() const { return root_; }
  // Whether the path is in the checkout or, as a build in "../build" is, beside it.
  bool holds(const std::filesystem::path& path) const;
  // The text with each absolute path into the work tree pointing in here.
  std::string redirected(std::string text) const;
  // Redirects the paths in the process's environment whose counterparts exist by now. The others,
  // such as a compiler cache or a tool that git ignores, are shared with the work tree.
  void redirect_environment() const;

 private:
  std::filesystem::path home_;                // the directory to return to
  std::vector<std::string> work_tree_names_;  // with links resolved, and as the shell spells it
  Environment environment_;
  TempFolder folder_;
  std::filesystem::path root_;
};

}  // namespace grindgate
