#include "judge/growth_fit.h"

#include <algorithm>
#include <cmath>
#include <optional>

// Everything here works on the rises from one size to the next, in which a constant cost cancels.
// For the classes above n it also takes the differences of those rises, in which the next lower
// power of n cancels too. What remains is the coefficient of the class's own term, once for each
// run of neighbouring sizes. If the cost has such a term, these coefficients agree.
namespace grindgate {
namespace {

using Numbers = std::vector<double>;

constexpr std::size_t most_sizes_used = 5;
constexpr double least_size_ratio = 1.45;

// `between` proves more than the class below, but less than this one.
enum class Evidence { none, hint, between, proof };

Growth class_below(Growth growth) { return static_cast<Growth>(static_cast<int>(growth) - 1); }

// The power of n that may dwarf a term of this class at small sizes.
std::optional<Growth> power_below(Growth growth) {
  if (growth <= Growth::linear) return std::nullopt;
  return growth <= Growth::quadratic ? Growth::linear : class_below(growth);
}

// The largest sizes, passing over those that are too close to the next.
CostsBySize spread_out(const CostsBySize& costs) {
  CostsBySize kept;
  for (auto one = costs.rbegin(); one != costs.rend() && kept.size() < most_sizes_used; ++one) {
    if (kept.empty() || one->size * least_size_ratio <= kept.front().size)
      kept.insert(kept.begin(), *one);
  }
  return kept;
}

// The costs that are used. If too few sizes are spread out, those are simply the largest.
CostsBySize used(const CostsBySize& costs) {
  CostsBySize kept = spread_out(costs);
  if (kept.size() >= fewest_sizes) return kept;
  return {costs.end() - static_cast<std::ptrdiff_t>(std::min(costs.size(), most_sizes_used)),
          costs.end()};
}

// The rise in cost for each unit by which the class's function rises.
double slope(const CostAtSize& from, const CostAtSize& to, Growth growth) {
  return (to.cost - from.cost) / (growth_at(growth, to.size) - growth_at(growth, from.size));
}

Numbers slopes(const CostsBySize& costs, Growth growth) {
  Numbers all(costs.size() - 1);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = slope(costs[i], costs[i + 1], growth);
  return all;
}

// The class's own function at the same sizes.
CostsBySize pure(CostsBySize costs, Growth growth) {
  for (CostAtSize& one : costs) one.cost = growth_at(growth, one.size);
  return costs;
}

Numbers coefficients(const CostsBySize& costs, Growth growth) {
  const auto power = power_below(growth);
  if (!power) return slopes(costs, growth);
  const Numbers measured = slopes(costs, *power);
  const Numbers expected = slopes(pure(costs, growth), *power);
  Numbers all(measured.size() - 1);
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = (measured[i + 1] - measured[i]) / (expected[i + 1] - expected[i]);
  return all;
}

// The share of the last rise that the lower power does not explain.
double share_of_term(const CostsBySize& costs, Growth growth) {
  const auto power = power_below(growth);
  if (!power) return 1;
  const Numbers rises = slopes(costs, *power);
  return rises.back() > 0 ? 1 - rises.front() / rises.back() : 0;
}

// Whether the term has the same coefficient at all sizes. This finds a small term in exact counts.
bool has_steady_term(const CostsBySize& costs, Growth growth) {
  const Numbers found = coefficients(costs, growth);
  const auto [low, high] = std::ranges::minmax(found);
  // Two coefficients agree by chance much more often than three do.
  const bool are_many = found.size() > 2;
  const double tolerance = growth == Growth::logarithmic ? 2 : are_many ? 1.25 : 1.02;
  if (low <= 0 || high > low * tolerance) return false;
  // A hash table that grows by a little more than double looks like a small n log n term.
  if (growth == Growth::linearithmic) return are_many && share_of_term(costs, growth) >= 0.25;
  return share_of_term(costs, growth) >= 0.01;
}

// For each step after the first, the power of n by which it outgrows the class below. It is empty
// unless the cost rises at every step.
Numbers powers_over_class_below(const CostsBySize& costs, Growth growth) {
  const Numbers rises = slopes(costs, class_below(growth));
  Numbers powers;
  for (std::size_t i = 0; i + 1 < rises.size() && std::ranges::min(rises) > 0; ++i)
    powers.push_back(std::log(rises[i + 1] / rises[i]) /
                     std::log(costs[i + 2].size / costs[i + 1].size));
  return powers;
}

// Whether every step outgrows the class below, and all of them by more than amortised doubling can.
// This finds a large term in noisy counts.
bool outgrows_at_every_step(const CostsBySize& costs, Growth growth, bool is_spread_out) {
  if (growth == Growth::logarithmic || growth == Growth::linearithmic) return false;
  const Numbers powers = powers_over_class_below(costs, growth);
  if (powers.empty()) return false;
  const Numbers rises = slopes(costs, class_below(growth));
  // Only an explosion shows over a narrow range.
  if (!is_spread_out || costs.back().size < 8 * costs.front().size)
    return std::ranges::min(powers) >= 3 && rises.back() >= 10 * rises.front();
  return std::ranges::min(powers) >= (powers.size() > 2 ? 0.2 : 0.4) &&
         rises.back() >= 2.4 * rises.front();
}

// Whether it outgrows the class below by one smooth power of n that is less than this class has.
bool lies_between(const CostsBySize& costs, Growth growth) {
  if (growth == Growth::logarithmic || growth == Growth::linearithmic) return false;
  const Numbers powers = powers_over_class_below(costs, growth);
  if (powers.size() < 3) return false;
  const auto [low, high] = std::ranges::minmax(powers);
  return low >= 0.2 && high <= 1.25 * low &&
         high < 0.75 * powers_over_class_below(pure(costs, growth), growth).back();
}

// Four sizes can fit a class by chance, as n times a rounded logarithm fits n². So there the last
// step of the whole cost must also be near the class's.
bool has_enough_sizes(const CostsBySize& costs, Growth growth) {
  if (costs.size() > fewest_sizes || growth <= Growth::linearithmic) return true;
  const auto [from, to] = std::pair(costs[costs.size() - 2], costs.back());
  const double expected = growth_at(growth, to.size) / growth_at(growth, from.size);
  return to.cost >= from.cost * expected / std::sqrt(to.size / from.size);
}

// Whether the term is there at all sizes and does not fade, though it is not steady.
bool has_lasting_term(const CostsBySize& costs, Growth growth) {
  const Numbers found = coefficients(costs, growth);
  const auto [low, high] = std::ranges::minmax(found);
  return low > 0 && high <= 3 * low && found.back() >= 0.7 * found.front() &&
         share_of_term(costs, growth) >= (found.size() > 2 ? 0.03 : 0.1);
}

// Whether the larger sizes, compared with the smaller ones, are nearer to this class than to the
// one below.
bool outgrows_on_the_whole(const CostsBySize& costs, Growth growth) {
  const std::size_t middle = costs.size() / 2;
  if (growth == Growth::logarithmic) return costs.back().cost > costs[middle].cost;
  const Growth below = class_below(growth);
  const auto speed_up = [&](const CostsBySize& of) {
    return slope(of[middle], of.back(), below) / slope(of.front(), of[middle], below);
  };
  if (costs[middle].cost > costs.front().cost)
    return speed_up(costs) > std::sqrt(speed_up(pure(costs, growth)));
  const auto relative = [&](const CostAtSize& one) {
    return one.cost / growth_at(below, one.size);
  };
  const CostAtSize& previous = costs[costs.size() - 2];
  return previous.cost > 0 && relative(costs.back()) > 1.2 * relative(previous);
}

Evidence evidence_for(const CostsBySize& costs, Growth growth, bool is_spread_out, double noise) {
  if (excess_over(costs, power_below(growth).value_or(Growth::constant)) <= noise)
    return Evidence::none;
  const bool is_steady = has_steady_term(costs, growth);
  if (!is_steady && is_spread_out && lies_between(costs, growth)) return Evidence::between;
  if (is_steady || outgrows_at_every_step(costs, growth, is_spread_out))
    return has_enough_sizes(costs, growth) ? Evidence::proof : Evidence::hint;
  if (has_lasting_term(costs, growth) || outgrows_on_the_whole(costs, growth))
    return Evidence::hint;
  return Evidence::none;
}

}  // namespace

bool are_spread_out(const std::vector<std::uint64_t>& sizes) {
  CostsBySize costs;
  for (const std::uint64_t size : sizes) costs.push_back({static_cast<double>(size)});
  return spread_out(costs).size() >= fewest_sizes;
}

GrowthRange fit_growth(const CostsBySize& costs, double noise) {
  const CostsBySize kept = used(costs);
  const bool is_spread_out = spread_out(costs).size() >= fewest_sizes;
  GrowthRange range;
  for (std::size_t i = 1; i < growth_names.size(); ++i) {
    const auto growth = static_cast<Growth>(i);
    const Evidence evidence = evidence_for(kept, growth, is_spread_out, noise);
    // Over a narrow range every smooth cost fits the classes above its own, so proof is needed for
    // those below as well.
    if (!is_spread_out && growth > Growth::quadratic && range.least < class_below(growth)) break;
    if (evidence >= Evidence::between) range = {growth, growth, evidence == Evidence::between};
    if (evidence != Evidence::none) range.most = growth;
  }
  return range;
}

double excess_over(const CostsBySize& costs, Growth growth) {
  const CostsBySize kept = used(costs);
  if (growth == Growth::constant) return kept.back().cost - kept.front().cost;
  const double rate = std::max(slope(kept[0], kept[1], growth), 0.0);
  return kept.back().cost - kept[1].cost -
         rate * (growth_at(growth, kept.back().size) - growth_at(growth, kept[1].size));
}

double extrapolate(const CostsBySize& costs, Growth growth, double size) {
  const CostsBySize kept = used(costs);
  const CostAtSize& last = kept.back();
  if (growth == Growth::constant) return last.cost;
  const auto further = [&](Growth of) { return growth_at(of, size) - growth_at(of, last.size); };
  const double coefficient = std::max(coefficients(kept, growth).back(), 0.0);
  double cost = last.cost + coefficient * further(growth);
  if (const auto power = power_below(growth)) {
    const double of_term = coefficient * slopes(pure(kept, growth), *power).back();
    cost += std::max(slopes(kept, *power).back() - of_term, 0.0) * further(*power);
  }
  return cost;
}

}  // namespace grindgate
