#include "judge/growth_fit.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

namespace grindgate {
namespace {

using Sizes = std::vector<double>;

CostsBySize costs_of(const std::function<double(double)>& cost,
                     const Sizes& sizes = {16, 32, 64, 128, 256}) {
  CostsBySize costs;
  for (const double size : sizes) costs.push_back({size, std::round(cost(size))});
  return costs;
}

// The elements that a container has moved and made room for, once it holds `n`.
double amortised(double n, double factor) {
  double total = 0;
  double capacity = 1;
  while (capacity < n) {
    total += capacity;
    capacity = std::ceil(capacity * factor);
  }
  return total + capacity;
}

TEST(GrowthFit, FindsEachClassBesideALargeConstant) {
  for (std::size_t i = 0; i < growth_names.size(); ++i) {
    const auto growth = static_cast<Growth>(i);
    const auto cost = [&](double n) { return 1e6 + 1000 * growth_at(growth, n); };
    EXPECT_EQ(fit_growth(costs_of(cost), 500), (GrowthRange{growth, growth})) << growth_names[i];
    EXPECT_EQ(fit_growth(costs_of(cost, {10, 30, 100, 300, 1000}), 500).least, growth);
  }
}

TEST(GrowthFit, FindsASmallSquareBesideALargeLinearTerm) {
  const auto cost = [](double n) { return 10'000 * n + n * (n - 1) / 2; };
  EXPECT_EQ(fit_growth(costs_of(cost), 500).least, Growth::quadratic);
  EXPECT_EQ(fit_growth(costs_of(cost, {32, 64, 128, 256}), 500).most, Growth::quadratic);
}

TEST(GrowthFit, FindsASquareAtEvenlySpacedSizes) {
  const auto cost = [](double n) { return 100 * n + n * n; };
  EXPECT_EQ(fit_growth(costs_of(cost, {100, 200, 300, 400}), 500).least, Growth::quadratic);
}

TEST(GrowthFit, CallsAnExponentialFasterThanCubic) {
  EXPECT_EQ(fit_growth(costs_of([](double n) { return std::exp2(n); }, {4, 8, 16, 32}), 500).least,
            Growth::faster);
}

TEST(GrowthFit, FindsAnExponentialAtCloseSizes) {
  const auto cost = [](double n) { return 10 * std::exp2(n); };
  EXPECT_EQ(fit_growth(costs_of(cost, {10, 12, 14, 16, 18, 20}), 500).least, Growth::faster);
}

TEST(GrowthFit, ProvesAPowerBetweenTwoClasses) {
  const GrowthRange above_linearithmic{Growth::quadratic, Growth::quadratic, true};
  EXPECT_EQ(fit_growth(costs_of([](double n) { return 100 * std::pow(n, 1.5); }), 500),
            above_linearithmic);
  const GrowthRange above_logarithmic{Growth::linear, Growth::linear, true};
  EXPECT_EQ(fit_growth(costs_of([](double n) { return 1000 * std::sqrt(n); }), 500),
            above_logarithmic);
}

TEST(GrowthFit, FourSizesDoNotMakeAStepASquare) {
  const auto merge_passes = [](double n) { return 5 * n * std::ceil(std::log2(n)); };
  EXPECT_LE(fit_growth(costs_of(merge_passes, {100, 200, 500, 1000}), 500).least,
            Growth::linearithmic);
  const auto vector = [](double n) { return 100 * amortised(n, 1.5); };
  EXPECT_LE(fit_growth(costs_of(vector, {100, 200, 300, 400, 500}), 500).least, Growth::linear);
}

TEST(GrowthFit, IgnoresATermBelowTheNoise) {
  EXPECT_EQ(fit_growth(costs_of([](double n) { return 15 * std::log2(n); }), 500), GrowthRange{});
}

TEST(GrowthFit, NeverProvesAmortisedGrowthMoreThanLinear) {
  for (const double factor : {1.5, 2.0, 2.08}) {
    for (int first = 4; first <= 100; ++first) {
      const Sizes sizes = {1.0 * first, 2.0 * first, 4.0 * first, 8.0 * first, 16.0 * first};
      const auto cost = [&](double n) { return 100 * (3 * n + amortised(n, factor)); };
      EXPECT_LE(fit_growth(costs_of(cost, sizes), 500).least, Growth::linear)
          << factor << ' ' << first;
    }
  }
}

TEST(GrowthFit, OnlyHintsAtAJumpAtTheLargestSize) {
  const GrowthRange range =
      fit_growth(costs_of([](double n) { return n * (n > 200 ? 500 : 100); }), 500);
  EXPECT_LE(range.least, Growth::linear);
  EXPECT_GE(range.most, Growth::quadratic);
}

TEST(GrowthFit, ExtrapolatesAPolynomialExactly) {
  const auto cost = [](double n) { return 5000 + 70 * n + 3 * n * n; };
  EXPECT_NEAR(extrapolate(costs_of(cost), Growth::quadratic, 1e5), cost(1e5), 1);
}

TEST(GrowthFit, KnowsSizesThatAreTooClose) {
  EXPECT_TRUE(are_spread_out({10, 15, 23, 35}));
  EXPECT_FALSE(are_spread_out({100, 110, 120, 130, 140}));
}

}  // namespace
}  // namespace grindgate
