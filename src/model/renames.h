#pragma once

#include <vector>

#include "model/results.h"

namespace grindgate {

// A new test, and the baseline entry that it may have had under another name.
struct Rename {
  const TestResult* test = nullptr;
  const TestResult* entry = nullptr;
  // Whether the evidence is strong enough to judge the test against the entry. Many tests of one
  // library run the same functions on inputs of any size, so a similar profile is not enough: the
  // names must be similar too, or no other old or new test may have that profile.
  bool is_probable = false;
};

// Pairs tests that are `added` in the results with entries that are `gone` from them, each at most
// once. Only the project's own functions count as evidence. Costs only break ties, since a renamed
// test may also have regressed.
std::vector<Rename> find_renames(const Results& results,
                                 const std::vector<const TestResult*>& added,
                                 const Results& baseline,
                                 const std::vector<const TestResult*>& gone);

}  // namespace grindgate
