#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace grindgate {

// A test that may be chosen, and the functions that it guards well enough, as indices.
struct Candidate {
  std::vector<std::size_t> functions;
  std::uint64_t cost = 0;
  bool is_required = false;
};

// Whether each test is in a small set that guards every function that any of them does. The search
// is greedy, so a smaller set may exist, but no test of this one can be left out.
std::vector<bool> fewest_tests(const std::vector<Candidate>& tests, std::size_t function_count);

}  // namespace grindgate
