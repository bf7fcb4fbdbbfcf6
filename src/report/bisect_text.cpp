#include <fmt/format.h>

#include <map>

#include "report/comparison_text.h"
#include "report/history_text.h"
#include "report/log_safe.h"
#include "report/terminal_writer.h"
#include "report/test_text.h"
#include "util/text.h"

namespace grindgate {
namespace {

void write_bisect_points(TerminalWriter& writer, const Bisection& bisection) {
  const Unit unit = bisection.step.metric->unit;
  const double good = bisection.since_good.baseline.value_or(0);
  std::vector<std::vector<std::string>> rows = {
      {"commit", std::string(bisection.step.metric->label), "change", "from", "subject"}};
  for (const BisectPoint& point : bisection.points) {
    if (!point.value) continue;
    rows.push_back({point.commit.commit.substr(0, 10), format_value(unit, *point.value),
                    rows.size() > 1 ? change_text(unit, good, *point.value) : "",
                    point.is_recorded ? "record" : "build", point.commit.subject});
  }
  writer.table(0, "lrrl~", std::move(rows));
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const BisectPoint& point : bisection.points) {
    if (!point.value) by_cause[point.cause].push_back(point.commit.commit.substr(0, 10));
  }
  for (const auto& [cause, commits] : by_cause) {
    writer.paragraph(
        0, fmt::format("Passed over {}: {}",
                       commits.size() > 3 ? counted(commits.size(), "commit") : join(commits, ", "),
                       cause));
  }
}

// Says so if the step is not the whole story.
std::string growth_text(const Bisection& bisection) {
  const MetricComparison& step = bisection.step;
  const Unit unit = step.metric->unit;
  const double good = bisection.since_good.baseline.value_or(0);
  const double bad = bisection.points.back().value.value_or(0);
  const double rise = step.current - step.baseline.value_or(0);
  if (10 * rise >= 9 * (bad - good)) return "";
  const std::string share = fmt::format("this step is {:.0f}% of the whole rise of {}",
                                        100 * rise / (bad - good), change_text(unit, good, bad));
  if (step.over_increase) return fmt::format("Other commits added to it: {}.", share);
  return fmt::format("The growth was gradual: {}, and only took it over the limit.", share);
}

}  // namespace

std::string bisection_text(const Bisection& bisection, const Terminal& terminal) {
  constexpr std::size_t most_suspects = 20;
  TerminalWriter writer(terminal);
  write_bisect_points(writer, bisection);
  writer.blank_line();
  const std::size_t count = bisection.suspects.size();
  writer.spans(
      0, {{bisection.id, Style::bold},
          {fmt::format("first broke its limit {} ({}):",
                       count == 1 ? "at this commit" : "at one of " + counted(count, "commit"),
                       counted(bisection.builds, "build"))}});
  for (std::size_t i = 0; i < count; ++i) {
    const HistoryCommit& commit = bisection.suspects[i];
    if (i < most_suspects || i + 1 == count) {
      writer.spans(2, {{commit.commit.substr(0, 10), Style::yellow},
                       {date_text(commit), Style::dim},
                       {writer.fit(commit.subject, 26)}});
    } else if (i == most_suspects) {
      writer.spans(2, {{"…"}});
    }
  }
  writer.blank_line();
  // The culprits are shown even if the step alone is within the limit.
  TestVerdict step{
      .id = bisection.id, .state = TestState::regressed, .comparisons = {bisection.step}};
  step.comparisons[0].status = Status::broken;
  write_comparisons(writer, 2, step, 5);
  writer.blank_line();
  writer.paragraph(0, growth_text(bisection));
  if (!bisection.toolchain_changes.empty()) {
    writer.paragraph(0, "The toolchain changed there: " +
                            describe_differences(bisection.toolchain_changes) + '.');
  }
  if (const HistoryCommit& found = bisection.suspects.back(); count == 1 && found.is_merge) {
    writer.paragraph(
        0, fmt::format("It is a merge. To search its branch, give --good {0}^1 --bad {0}^2",
                       found.commit.substr(0, 10)));
  }
  return escape_log_commands(std::string(trim(writer.text())) + '\n');
}

}  // namespace grindgate
