#pragma once

#include "judge/graph_diff.h"

namespace grindgate {

// Moves each function's change to the callers that caused it, from the leaves of the call graph up.
// What stays with a function is what it does more, or less, for each call. The sum of the changes
// stays the same.
void find_root_causes(GraphDiff& graph);

// Whether a function is a test, or is in a file of tests.
bool is_test_code(const Site& site);

}  // namespace grindgate
