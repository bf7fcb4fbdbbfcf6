#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/growth.h"

// Tells a class of growth from exact costs at a few sizes.
namespace grindgate {

struct CostAtSize {
  double size = 0;
  double cost = 0;
};
using CostsBySize = std::vector<CostAtSize>;  // sorted by size, and each size is at least 1

inline constexpr std::size_t fewest_sizes = 4;

// Whether enough of the sizes are far enough apart to tell a higher class from a one-off step.
bool are_spread_out(const std::vector<std::uint64_t>& sizes);

// Needs `fewest_sizes` costs. A term that adds no more than `noise` at the largest size is ignored.
GrowthRange fit_growth(const CostsBySize& costs, double noise);

// How much more the largest size costs than if the first rise had continued at the rate of
// `growth`.
double excess_over(const CostsBySize& costs, Growth growth);

// The cost at a larger size, if it grows as `growth`.
double extrapolate(const CostsBySize& costs, Growth growth, double size);

}  // namespace grindgate
