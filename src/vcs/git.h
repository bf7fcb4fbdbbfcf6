#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "os/process.h"

namespace grindgate {

// A git repository. Nothing here changes its work tree, index or branches.
class Repository {
 public:
  // The one around `folder`; bad input if there is none.
  explicit Repository(const std::filesystem::path& folder);

  const std::filesystem::path& root() const { return root_; }
  // The way from the root to a path with its links resolved; absent if it leads outside.
  std::optional<std::filesystem::path> inside(const std::filesystem::path& path) const;

  // The merge base of HEAD and `ref`. What the clone lacks for finding it is fetched from origin.
  std::string merge_base(const std::string& ref) const;
  // A file's content in a commit, if it is there. This path and the next start at the root.
  std::optional<std::string> file_at(const std::string& commit,
                                     const std::filesystem::path& path) const;
  bool tracks(const std::filesystem::path& path) const;

  // Checks out a commit, with the submodules that are checked out here, into an empty folder. That
  // becomes a repository of its own, which borrows this one's objects.
  void copy_commit(const std::string& commit, const std::filesystem::path& folder) const;

 private:
  std::string commit_named(const std::string& ref) const;

  std::filesystem::path root_;
};

// The current environment without what ties git to one repository, as in a hook.
Environment environment_outside_git();

}  // namespace grindgate
