#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vcs/git.h"

// Reads and writes git's objects without a work tree or an index.
namespace grindgate {

// A tree's entries: the id of each object by its name.
using Tree = std::map<std::string, std::string>;

// Reads many objects with few starts of git, and calls `take` with the index and the content of
// each. Throws an Error if one is missing or is not of `type`.
void read_objects(const Repository& repository, std::string_view type,
                  const std::vector<std::string>& ids,
                  const std::function<void(std::size_t, std::string_view)>& take);

// Reads trees in the same way. If `keep` is given, the entries whose names it rejects are left out.
std::vector<Tree> read_trees(const Repository& repository, const std::vector<std::string>& ids,
                             const std::function<bool(std::string_view)>& keep = {});

struct CommitContent {
  std::string parent;  // whose tree it starts from; empty for a root commit
  std::string message;
  std::vector<std::string> removed;          // paths that are removed first
  std::map<std::string, std::string> files;  // the content by path
  std::map<std::string, std::string> trees;  // the ids of existing trees by path
};

// Writes a commit, and points `ref` at it. Paths must be plain ASCII without quotes or newlines.
void write_commit(const Repository& repository, const std::string& ref,
                  const CommitContent& content);

}  // namespace grindgate
