#pragma once

#include <optional>
#include <vector>

#include "model/detail.h"
#include "model/source_diff.h"

namespace grindgate {

// A source line with its costs now and in the merge base. At least one side is present.
struct LinePair {
  std::optional<LineDetail> now;
  std::optional<LineDetail> before;
  bool is_changed = false;  // the diff added, edited or removed the line

  // The line as it is now or, if it has no cost now, as it was.
  const LineDetail& line() const {
    return now ? *now : before.value();
  }  // NOLINT(bugprone-unchecked-optional-access)
};

// Pairs each line with its old self: through the diff if there is one, and otherwise by its
// function and its text. Returns the `count` most important lines of each side, each function's
// together. `diff` may be null.
std::vector<LinePair> paired_lines(const std::vector<LineDetail>& now,
                                   const std::vector<LineDetail>& before, const SourceDiff* diff,
                                   std::size_t count);

}  // namespace grindgate
