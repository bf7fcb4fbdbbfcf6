#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "model/history.h"
#include "vcs/git.h"

// Ranges of commits. What a shallow clone lacks of a range is fetched from origin, and these
// functions throw an Error if that fails.
namespace grindgate {

// The first-parent line that ends at `newest`.
struct CommitRange {
  std::string newest;
  // The line starts at its last commit that `oldest` contains: `oldest` itself, if that is on it.
  // If this is empty, it starts at the root.
  std::string oldest;
  // If this is not 0, only so many of the newest commits. Without `oldest`, a shallow clone that
  // cannot fetch them gives those that it has.
  std::size_t limit = 0;
};

// The range's commits, oldest first. The first one's `accepts` are left empty.
std::vector<HistoryCommit> first_parents(const Repository& repository, const CommitRange& range);

// The trailers of the commits that `newest` contains and `base` does not, oldest first. A trailer
// may start any line of the message, since a squash merge joins several messages into one.
std::vector<AcceptTrailer> accept_trailers(const Repository& repository, const std::string& base,
                                           const std::string& newest = "HEAD");

// The ancestor of `commit` that `since` names:
// - "90 days": the last first-parent commit that is so much older than `commit`, or else the root.
// - A glob, such as "v*": the newest commit that has such a tag. Absent if there is none.
// - A ref: its merge base with `commit`. Throws an Error if there is none.
std::optional<std::string> resolve_since(const Repository& repository, const std::string& since,
                                         const std::string& commit);

}  // namespace grindgate
