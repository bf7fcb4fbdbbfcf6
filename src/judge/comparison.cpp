#include "judge/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "judge/blame.h"
#include "util/text.h"

namespace grindgate {
namespace {

// A metric in one run. A rate of no references is 0.
struct Figure {
  double value = 0;
  double count = 0;  // the same, or the misses behind a rate
  const Counters* counters = nullptr;
};

Figure figure_of(const Metric& metric, const Counters& counters) {
  return {value_of(metric, counters).value_or(0),
          static_cast<double>(count_of(metric, counters).value_or(0)), &counters};
}

// A figure exactly at its limit holds, whatever rounding made of the two.
bool exceeds(double value, double limit) { return value > limit * (1 + 1e-13); }

double allowance(const Margin& margin, double from) {
  return margin.relative ? from * margin.amount / 100 : margin.amount;
}

// How far the count may move from `before` and still be noise.
double noise(const Limit& limit, const Figure& before) {
  double most = 0;
  if (!limit.noise_floor) return most;
  for (const Margin& margin : *limit.noise_floor)
    most = std::max(most, allowance(margin, before.count));
  return most;
}

// Whether it moved past the limit upward (1) or downward (-1). The count must move too, so a rate
// does not when only its denominator did.
bool has_moved(const Limit& limit, const std::optional<Figure>& before, const Figure& now,
               int direction) {
  if (!before || !limit.max_increase) return false;
  return exceeds(direction * (now.value - before->value),
                 allowance(*limit.max_increase, before->value)) &&
         exceeds(direction * (now.count - before->count), noise(limit, *before));
}

bool over_ceiling(const Limit& limit, const Figure& figure) {
  return limit.max && exceeds(figure.value, *limit.max);
}

std::string change_text(Unit unit, double before, double now) {
  const double change = now - before;
  if (unit == Unit::rate) return fmt::format("{:+.2f} pp", change);
  const double percent = before == 0 ? 0 : 100 * change / before;
  if (change == 0) return "0%";
  if (std::abs(percent) >= 0.1)
    return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 10 ? 2 : 1);
  return (change < 0 ? "-" : "+") + format_value(unit, std::abs(change));
}

std::string margin_text(Unit unit, const Margin& margin) {
  if (margin.relative) return fmt::format("+{:g}%", margin.amount);
  return unit == Unit::rate ? fmt::format("+{:g} pp", margin.amount)
                            : "+" + format_value(unit, margin.amount);
}

std::string limit_text(Unit unit, const Limit& limit, bool ceiling, bool growth) {
  std::vector<std::string> parts;
  if (ceiling && limit.max) parts.push_back("max " + format_value(unit, *limit.max));
  if (growth && limit.max_increase) parts.push_back(margin_text(unit, *limit.max_increase));
  return join(parts, ", ");
}

// The percentage of `room` that `used` leaves.
double unused(double used, double room) {
  if (room > 0) return std::min(100.0, 100 * (room - used) / room);
  return used > 0 ? -100 : 0;
}

std::optional<double> headroom_of(const Limit& limit, const std::optional<Figure>& before,
                                  const Figure& now) {
  std::optional<double> least;
  if (limit.max) least = unused(now.value, *limit.max);
  if (!before || !limit.max_increase) return least;
  double growth = unused(now.value - before->value, allowance(*limit.max_increase, before->value));
  if (const double floor = noise(limit, *before); floor > 0 || now.count <= before->count) {
    growth = std::max(growth, unused(now.count - before->count, floor));
  }
  return std::min(least.value_or(growth), growth);
}

std::string spread_text(Unit unit, const std::vector<Figure>& runs) {
  if (runs.size() < 2) return "";
  const auto [least, most] = std::ranges::minmax(runs, {}, &Figure::value);
  const std::string low = format_value(unit, least.value);
  const std::string high = format_value(unit, most.value);
  return low == high ? "" : fmt::format("{} to {} in {} runs", low, high, runs.size());
}

}  // namespace

bool is_measured(const Metric& metric, const Counters& counters) {
  const auto present = [&](Counter counter) { return counters.contains(counter); };
  return std::ranges::all_of(metric.counted, present) && std::ranges::all_of(metric.per, present);
}

std::optional<MetricComparison> compare_metric(const Metric& metric, const Limit& limit,
                                               const TestResult& test, const TestResult* baseline) {
  if (!is_measured(metric, test.counters)) return std::nullopt;
  std::optional<Figure> before;
  if (baseline != nullptr && is_measured(metric, baseline->counters))
    before = figure_of(metric, baseline->counters);
  std::vector<Figure> runs;
  for (const Counters& run : test.runs) {
    if (is_measured(metric, run)) runs.push_back(figure_of(metric, run));
  }
  if (runs.empty()) runs.push_back(figure_of(metric, test.counters));

  const Figure best = std::ranges::min(runs, {}, [&](const Figure& run) {
    return std::tuple(over_ceiling(limit, run) || has_moved(limit, before, run, 1), run.value);
  });
  MetricComparison comparison{
      .metric = &metric, .current = best.value, .over_ceiling = over_ceiling(limit, best)};
  const bool grown = has_moved(limit, before, best, 1);
  const bool holds = !grown && !comparison.over_ceiling;
  if (!holds) {
    comparison.status = limit.severity == Severity::warn ? Status::warned : Status::broken;
  } else if (std::ranges::all_of(
                 runs, [&](const Figure& run) { return has_moved(limit, before, run, -1); })) {
    comparison.status = Status::improved;
  }
  if (before) {
    comparison.baseline = before->value;
    comparison.change = change_text(metric.unit, before->value, best.value);
  }
  comparison.limit = limit_text(metric.unit, limit, holds || comparison.over_ceiling,
                                holds ? before.has_value() : grown);
  comparison.headroom = headroom_of(limit, before, best);
  comparison.spread = spread_text(metric.unit, runs);

  if (comparison.status != Status::steady) {
    // Where the baseline was over the ceiling too, the change since then does not explain the
    // breach.
    const bool old_breach = !holds && !grown && before && over_ceiling(limit, *before);
    const auto total = count_of(metric_of(metric.cost), *best.counters).value_or(0);
    comparison.blame = blame_for(metric.cost, total, test, old_breach ? nullptr : baseline);
  }
  return comparison;
}

}  // namespace grindgate
