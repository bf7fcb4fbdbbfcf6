#include "report/comparison_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "report/sparkline.h"
#include "util/text.h"

namespace grindgate {
namespace {

bool shows_ceiling(const MetricComparison& comparison) {
  return comparison.max &&
         (comparison.over_ceiling || (!comparison.over_increase && !comparison.drift));
}

bool shows_increase(const MetricComparison& comparison) {
  return comparison.max_increase &&
         (comparison.over_increase || (!comparison.over_ceiling && !comparison.drift));
}

}  // namespace

std::string values_text(const MetricComparison& comparison) {
  const Unit unit = comparison.metric->unit;
  return (comparison.baseline ? format_value(unit, *comparison.baseline) + " → " : "") +
         format_value(unit, comparison.current);
}

std::string change_text(Unit unit, double before, double after) {
  const double change = after - before;
  if (unit == Unit::rate) return fmt::format("{:+.2f} pp", change);
  const double percent = before == 0 ? 0 : 100 * change / before;
  if (change == 0) return "0%";
  if (std::abs(percent) >= 0.1)
    return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 10 ? 2 : 1);
  return (change < 0 ? "-" : "+") + format_value(unit, std::abs(change));
}

std::string change_text(const MetricComparison& comparison) {
  if (!comparison.baseline) return "";
  return change_text(comparison.metric->unit, *comparison.baseline, comparison.current);
}

std::string margin_text(Unit unit, const Margin& margin) {
  if (margin.relative) return fmt::format("{:g}%", margin.amount);
  return unit == Unit::rate ? fmt::format("{:g} pp", margin.amount)
                            : format_value(unit, margin.amount);
}

std::string limits_text(const MetricComparison& comparison) {
  const Unit unit = comparison.metric->unit;
  std::vector<std::string> parts;
  if (shows_ceiling(comparison))
    parts.push_back("max " + format_value(unit, comparison.max.value_or(0)));
  if (shows_increase(comparison))
    parts.push_back("+" + margin_text(unit, *comparison.max_increase));
  if (const auto& drift = comparison.drift) {
    parts.push_back(fmt::format("drift {} over max_drift {}",
                                change_text(unit, drift->start, comparison.current),
                                margin_text(unit, drift->max)));
  }
  return join(parts, ", ");
}

std::string labelled_limits_text(const MetricComparison& comparison) {
  const bool needs_label = shows_increase(comparison) && !shows_ceiling(comparison);
  return (needs_label ? "limit " : "") + limits_text(comparison);
}

std::string trend_text(const MetricComparison& comparison) {
  constexpr std::size_t width = 20;
  if (comparison.trend.empty()) return "";
  std::vector<double> values = comparison.trend;
  values.push_back(comparison.current);
  return sparkline(values, width);
}

std::vector<std::string> drift_lines(const MetricComparison& comparison) {
  constexpr std::size_t most_steps = 10;
  if (!comparison.drift) return {};
  const Unit unit = comparison.metric->unit;
  const Drift& drift = *comparison.drift;
  std::vector<double> rises;
  for (const Drift::Step& step : drift.steps) rises.push_back(step.after - step.before);
  std::ranges::sort(rises, std::greater());
  std::vector<std::string> lines = {
      fmt::format("it was {} at {}, and since then:", format_value(unit, drift.start),
                  drift.since.substr(0, 10))};
  for (const Drift::Step& step : drift.steps) {
    const bool is_large =
        rises.size() <= most_steps || step.after - step.before >= rises[most_steps - 1];
    if (!is_large || lines.size() > most_steps) continue;
    lines.push_back(fmt::format("{} {} {}", change_text(unit, step.before, step.after),
                                step.commit.substr(0, 10), abridge(clean_line(step.subject), 100)));
  }
  if (rises.size() > most_steps)
    lines.push_back(counted(rises.size() - most_steps, "other commit"));
  lines.push_back(change_text(unit, drift.previous, comparison.current) + " this change");
  return lines;
}

std::string spread_text(const MetricComparison& comparison) {
  if (!comparison.spread) return "";
  const std::string low = format_value(comparison.metric->unit, comparison.spread->low);
  const std::string high = format_value(comparison.metric->unit, comparison.spread->high);
  return low == high ? "" : fmt::format("{} to {} in {} runs", low, high, comparison.spread->runs);
}

std::string judged_run_text(const MetricComparison& comparison) {
  const std::size_t ignored = comparison.spread ? comparison.spread->ignored : 0;
  if (ignored == 0) return "the best run is judged";
  return fmt::format(
      "{} far below the baseline took another path and {} ignored, so the best of the others is "
      "judged",
      counted(ignored, "run"), ignored == 1 ? "is" : "are");
}

}  // namespace grindgate
