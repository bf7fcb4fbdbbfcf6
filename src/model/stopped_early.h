#pragma once

// A run that --fail-fast stopped says so in Results::problems. Whatever reads the results then
// knows them to be incomplete, and takes no absent test for a deleted one.

#include <cstddef>
#include <string>
#include <string_view>

#include "util/text.h"

namespace grindgate {

inline constexpr std::string_view stopped_early_prefix = "--fail-fast stopped the run";

inline std::string stopped_early_problem(std::size_t tests, std::size_t setups) {
  const std::string left = tests == 0 ? counted(setups, "set-up") : counted(tests, "test");
  return std::string(stopped_early_prefix) + " with " + left + " not measured";
}

inline bool is_stopped_early(std::string_view problem) {
  return problem.starts_with(stopped_early_prefix);
}

}  // namespace grindgate
