#include "judge/comparison.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "judge/blame.h"

namespace grindgate {
namespace {

// The value of a metric in one run. A miss rate counts as 0 if there were no memory accesses.
struct RunValue {
  double value = 0;
  double count = 0;  // for a rate the number of misses, and otherwise equal to `value`
  const Counters* counters = nullptr;
};

RunValue run_value_of(const Metric& metric, const Counters& counters) {
  return {value_of(metric, counters).value_or(0),
          static_cast<double>(count_of(metric, counters).value_or(0)), &counters};
}

// A value exactly at its limit passes, even if floating-point rounding puts it slightly above.
bool exceeds(double value, double limit) { return value > limit * (1 + 1e-13); }

double allowance(const Margin& margin, double from) {
  return margin.relative ? from * margin.amount / 100 : margin.amount;
}

// How far the count may move from `before` and still be noise.
double noise(const Limit& limit, const RunValue& before) {
  double most = 0;
  if (!limit.noise_floor) return most;
  for (const Margin& margin : *limit.noise_floor)
    most = std::max(most, allowance(margin, before.count));
  return most;
}

// Whether the value moved by more than `max_increase`, upward (`direction` is 1) or downward (-1).
// The count must also move by more than the noise floor, so a miss rate does not count as changed
// when only the number of accesses did.
bool has_moved(const Limit& limit, const std::optional<RunValue>& before, const RunValue& now,
               int direction) {
  if (!before || !limit.max_increase) return false;
  return exceeds(direction * (now.value - before->value),
                 allowance(*limit.max_increase, before->value)) &&
         exceeds(direction * (now.count - before->count), noise(limit, *before));
}

bool over_ceiling(const Limit& limit, const RunValue& run) {
  return limit.max && exceeds(run.value, *limit.max);
}

// The percentage of `allowed` that `used` leaves.
double percent_unused(double used, double allowed) {
  if (allowed > 0) return std::min(100.0, 100 * (allowed - used) / allowed);
  return used > 0 ? -100 : 0;
}

std::optional<double> headroom_of(const Limit& limit, const std::optional<RunValue>& before,
                                  const RunValue& now) {
  std::optional<double> least;
  if (limit.max) least = percent_unused(now.value, *limit.max);
  if (!before || !limit.max_increase) return least;
  double growth =
      percent_unused(now.value - before->value, allowance(*limit.max_increase, before->value));
  if (const double floor = noise(limit, *before); floor > 0 || now.count <= before->count) {
    growth = std::max(growth, percent_unused(now.count - before->count, floor));
  }
  return std::min(least.value_or(growth), growth);
}

// The noise floor, if a rise would exceed `max_increase` before it exceeds the floor.
std::optional<double> deciding_noise_floor(const Metric& metric, const Limit& limit,
                                           const RunValue& before, const RunValue& now) {
  if (!limit.max_increase) return std::nullopt;
  double allowed = allowance(*limit.max_increase, before.value);
  if (metric.unit == Unit::rate) {
    double accesses = 0;
    for (const Counter counter : metric.per)
      accesses += static_cast<double>(now.counters->at(counter));
    allowed = (before.value + allowed) / 100 * accesses - before.count;
  }
  const double floor = noise(limit, before);
  return floor > std::max(allowed, 0.0) ? std::optional(floor) : std::nullopt;
}

std::optional<Spread> spread_of(const std::vector<RunValue>& runs) {
  const auto [low, high] = std::ranges::minmax(runs, {}, &RunValue::value);
  if (low.value == high.value) return std::nullopt;
  return Spread{low.value, high.value, runs.size()};
}

}  // namespace

bool is_measured(const Metric& metric, const Counters& counters) {
  const auto present = [&](Counter counter) { return counters.contains(counter); };
  return std::ranges::all_of(metric.counted, present) && std::ranges::all_of(metric.per, present);
}

bool is_far_below(Tool tool, const Counters& run, const Counters& baseline) {
  const Metric& metric = metric_of(tool == Tool::callgrind ? Cost::ir : Cost::peak_heap);
  const auto now = value_of(metric, run);
  const auto before = value_of(metric, baseline);
  return now && before && *now < *before * 0.75;
}

std::optional<MetricComparison> compare_metric(const Metric& metric, const Limit& limit,
                                               const TestResult& test, const TestResult* baseline) {
  if (!is_measured(metric, test.counters)) return std::nullopt;
  std::optional<RunValue> before;
  if (baseline != nullptr && is_measured(metric, baseline->counters))
    before = run_value_of(metric, baseline->counters);
  std::vector<RunValue> runs;
  for (const Counters& run : test.runs) {
    if (is_measured(metric, run)) runs.push_back(run_value_of(metric, run));
  }
  if (runs.empty()) runs.push_back(run_value_of(metric, test.counters));
  auto spread = spread_of(runs);
  const auto took_other_path = [&](const RunValue& run) {
    return baseline != nullptr && is_far_below(metric.tool, *run.counters, baseline->counters);
  };
  if (spread && !std::ranges::all_of(runs, took_other_path))
    spread->ignored = std::erase_if(runs, took_other_path);

  const RunValue best = std::ranges::min(runs, {}, [&](const RunValue& run) {
    return std::tuple(over_ceiling(limit, run) || has_moved(limit, before, run, 1), run.value);
  });
  MetricComparison comparison{.metric = &metric,
                              .current = best.value,
                              .over_ceiling = over_ceiling(limit, best),
                              .over_increase = has_moved(limit, before, best, 1),
                              .max = limit.max,
                              .headroom = headroom_of(limit, before, best),
                              .spread = spread};
  if (comparison.over_ceiling || comparison.over_increase) {
    comparison.status = limit.severity == Severity::warn ? Status::warned : Status::broken;
  } else if (std::ranges::all_of(
                 runs, [&](const RunValue& run) { return has_moved(limit, before, run, -1); })) {
    comparison.status = Status::improved;
  }
  if (before) {
    comparison.baseline = before->value;
    comparison.max_increase = limit.max_increase;
    comparison.noise_floor = deciding_noise_floor(metric, limit, *before, best);
  }

  if (comparison.status != Status::unchanged) {
    // If the baseline was over the ceiling too, the change since then does not explain the excess,
    // so the whole cost is broken down instead.
    const bool was_over_ceiling = comparison.over_ceiling && !comparison.over_increase && before &&
                                  over_ceiling(limit, *before);
    comparison.blame =
        blame_for(metric, *best.counters, test, was_over_ceiling ? nullptr : baseline);
  }
  return comparison;
}

}  // namespace grindgate
