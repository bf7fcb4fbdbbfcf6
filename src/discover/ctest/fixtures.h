#pragma once

#include <cstddef>
#include <vector>

#include "discover/ctest/listing.h"

namespace grindgate::ctest {

// The tests that CTest runs around the measured ones, as indexes, each list in running order.
struct RunOrder {
  std::vector<std::size_t> before;  // set-ups, and selected tests that others depend on
  std::vector<std::size_t> after;   // clean-ups
};

RunOrder run_order(const std::vector<Entry>& tests, const std::vector<bool>& selected,
                   const std::vector<std::size_t>& measured);

}  // namespace grindgate::ctest
