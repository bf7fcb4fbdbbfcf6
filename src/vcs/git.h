#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "model/source_diff.h"
#include "os/process.h"

namespace grindgate {

// A file of the work tree, as it is in some commit.
struct FileVersion {
  bool in_git = false;              // it is in that commit, or is tracked now
  std::optional<std::string> text;  // absent if it is not in that commit
};

// A git repository. Nothing here changes its work tree, index or branches.
class Repository {
 public:
  // The repository that contains `folder`. Throws an Error if there is none.
  explicit Repository(const std::filesystem::path& folder);

  const std::filesystem::path& root() const { return root_; }
  // The path, with its links resolved, relative to the root. Absent if it is outside the
  // repository.
  std::optional<std::filesystem::path> inside(const std::filesystem::path& path) const;

  bool has_origin() const;

  // The commit that `ref` names. If the clone lacks it, it is fetched from origin.
  std::string commit_named(const std::string& ref) const;
  // The merge base of HEAD and `ref`. What the clone lacks for finding it is fetched from origin.
  std::string merge_base(const std::string& ref) const;
  FileVersion file_at(const std::string& commit, const std::filesystem::path& path) const;

  // HEAD, or an empty text if there is none or a tracked file differs from it.
  std::string clean_head() const;
  // The last commit that changed a file, or an empty text if the file has changed since.
  std::string last_change(const std::filesystem::path& path) const;
  // How the work tree's tracked files differ from a commit. Absent if the clone lacks the commit.
  std::optional<SourceDiff> diff_since(const std::string& commit) const;

  // Checks out a commit, with the submodules that are checked out here, into an empty folder. That
  // becomes a repository of its own, which borrows this one's objects.
  void copy_commit(const std::string& commit, const std::filesystem::path& folder) const;

 private:
  std::filesystem::path root_;
};

// `env` without the variables that tie git to one repository, which it sets for a hook.
Environment environment_outside_git(Environment env);

}  // namespace grindgate
