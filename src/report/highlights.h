#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/detail.h"

namespace grindgate {

// How much of a Detail a report has room for.
struct Room {
  std::size_t functions = 0;
  std::size_t calls = 0;  // callers of a function, and callees
  std::size_t lines = 0;
  std::size_t samples = 0;  // at least 2
  std::size_t tree_rows = 0;
};

// The part of a detail that tells most:
// - the functions costliest by themselves, half as many again that are costliest with their
//   callees, and those `wanted`, in the order of their own cost;
// - the lines with the largest share of the instructions or of either kind of miss, in the order of
//   the source;
// - evenly spaced heap samples, with the first, the peak and the last;
// - the largest rows of the tree, each with its parents.
Detail highlights(Detail detail, const Room& room, const std::set<std::string>& wanted = {});

}  // namespace grindgate
