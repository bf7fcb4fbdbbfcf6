#pragma once

#include <cstddef>
#include <vector>

#include "ctest/listing.h"

namespace grindgate::ctest {

// The tests that CTest runs around the measured ones, as indexes, each list in running order.
struct Surroundings {
  std::vector<std::size_t> before;  // set-ups, and selected tests that others depend on
  std::vector<std::size_t> after;   // clean-ups
};

Surroundings surroundings_of(const std::vector<Entry>& tests, const std::vector<bool>& selected,
                             const std::vector<std::size_t>& measured);

}  // namespace grindgate::ctest
