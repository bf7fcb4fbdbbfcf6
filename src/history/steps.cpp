#include "history/steps.h"

#include <algorithm>
#include <cmath>

namespace grindgate {
namespace {

double relative_size(const Step& step) {
  return std::abs(step.after - step.before) / std::max(std::min(step.before, step.after), 1e-3);
}

bool is_beyond_noise(const Metric& metric, const std::vector<Margin>& floors,
                     const Counters& before, const Counters& after) {
  const auto from = static_cast<double>(count_of(metric, before).value_or(0));
  const auto to = static_cast<double>(count_of(metric, after).value_or(0));
  return std::ranges::all_of(floors, [&](const Margin& floor) {
    return std::abs(to - from) > (floor.relative ? from * floor.amount / 100 : floor.amount);
  });
}

std::optional<Trend> trend_of(const TestHistory& test, const Metric& metric,
                              const std::vector<Margin>& floors) {
  constexpr double smallest_step = 0.005;
  std::optional<Trend> trend;
  Counters before;
  std::size_t from = 0;
  for (std::size_t i = 0; i < test.points.size(); ++i) {
    if (trend && test.points[i].counters == test.points[from].counters) {
      from = i;
      continue;
    }
    Counters now = test.points[i].counters.unpacked();
    const auto value = value_of(metric, now);
    if (!value) continue;
    if (!trend) trend = {&test, &metric, *value, *value};
    const Step step{from, i, trend->last, *value};
    if (relative_size(step) >= smallest_step && is_beyond_noise(metric, floors, before, now))
      trend->steps.push_back(step);
    trend->last = *value;
    before = std::move(now);
    from = i;
  }
  return trend;
}

}  // namespace

std::vector<Trend> find_trends(const History& history, const std::vector<const Metric*>& metrics,
                               const Budgets& budgets) {
  std::vector<Trend> trends;
  for (const TestHistory& test : history.tests) {
    Limits limits = limits_for(budgets, test.id);
    for (const Metric* metric : metrics) {
      const auto floors = limits[metric].noise_floor.value_or(std::vector<Margin>{});
      if (auto trend = trend_of(test, *metric, floors)) trends.push_back(std::move(*trend));
    }
  }
  std::vector<Step*> steps;
  for (Trend& trend : trends) {
    for (Step& step : trend.steps) steps.push_back(&step);
  }
  std::ranges::stable_sort(steps, std::greater(),
                           [](const Step* step) { return relative_size(*step); });
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i]->rank = i;
  return trends;
}

}  // namespace grindgate
