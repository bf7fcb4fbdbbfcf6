#pragma once

#include <filesystem>
#include <string>

#include "vcs/git.h"
#include "vcs/mirror_path.h"

namespace grindgate {

// A temporary checkout of a commit, and the mapping from the work tree's paths to its own.
class Checkout {
 public:
  // `work_tree` is where the user's command runs, somewhere inside the repository.
  Checkout(const Repository& repository, const std::string& commit, const Workspace& work_tree,
           const MirrorPath& path);

  const std::filesystem::path& root() const { return root_; }
  // The counterpart of the user's directory and environment. A path in a variable is redirected
  // only if it exists in the checkout by now, so call this again after a build. The other paths,
  // such as a compiler cache or a tool that git ignores, are shared with the work tree.
  Workspace workspace() const;
  // Whether the path is in the checkout or beside it, as a build in "../build" is.
  bool holds(const std::filesystem::path& path) const;
  // The text with each absolute path into the work tree changed to lead into the checkout.
  std::string redirected(std::string text) const;

 private:
  Environment environment_;
  std::vector<std::string> work_tree_names_;  // with links resolved, and as the shell spells it
  TempFolder folder_;
  std::filesystem::path root_;
  std::filesystem::path directory_;
};

}  // namespace grindgate
