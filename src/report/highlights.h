#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/detail.h"

namespace grindgate {

// How many items of each kind a report shows from a Detail.
struct DetailLimits {
  std::size_t functions = 0;
  std::size_t calls = 0;  // for each function's callers, and again for its callees
  std::size_t lines = 0;
  std::size_t samples = 0;  // at least 2
  std::size_t tree_rows = 0;
};

// Reduces a detail to its most informative parts:
// - the functions costliest by themselves, half as many again that are costliest with their
//   callees, and those `wanted`, in the order of their own cost;
// - the lines with the largest share of the instructions or of either kind of miss, in the order of
//   the source;
// - evenly spaced heap samples, with the first, the peak and the last;
// - the largest rows of the tree, each with its parents.
Detail highlights(Detail detail, const DetailLimits& limits,
                  const std::set<std::string>& wanted = {});

// The `count` lines that `highlights` would keep.
std::vector<LineDetail> hottest_lines(std::vector<LineDetail> lines, std::size_t count);

}  // namespace grindgate
