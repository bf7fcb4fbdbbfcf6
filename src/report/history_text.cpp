#include "report/history_text.h"

#include <fmt/chrono.h>

#include <algorithm>

#include "report/comparison_text.h"
#include "report/log_safe.h"
#include "report/sparkline.h"
#include "report/terminal_writer.h"
#include "report/text_width.h"
#include "report/wording.h"
#include "util/text.h"

namespace grindgate {
namespace {

Style style_of_step(const Step& step) {
  return step.after > step.before ? Style::red : Style::green;
}

void write_trend(TerminalWriter& writer, const History& history, const Trend& trend) {
  const Unit unit = trend.metric->unit;
  writer.spans(2,
               {{std::string(trend.metric->label)},
                {sparkline(values_of(*trend.metric, *trend.test), 30)},
                {format_value(unit, trend.first) + " → " + format_value(unit, trend.last)},
                {change_text(unit, trend.first, trend.last), Style::bold},
                {spans_conditions(trend) ? "(under changing conditions)" : "", Style::dim}},
               6);
  std::size_t smaller = 0;
  for (const Step& step : trend.steps) {
    if (step.rank >= steps_with_culprits) {
      ++smaller;
      continue;
    }
    const HistoryCommit& commit = history.commits[trend.test->points[step.to].commit];
    writer.spans(4,
                 {{commit.commit.substr(0, 10), Style::yellow},
                  {align_right(change_text(unit, step.before, step.after), 7), style_of_step(step)},
                  {writer.fit(commit.subject, 25)},
                  {writer.fit(step_cause_text(trend, step), 25), Style::bold},
                  {step_remarks(history, trend, step), Style::dim}},
                 25);
  }
  if (smaller > 0) writer.spans(4, {{counted(smaller, "smaller step"), Style::dim}});
}

}  // namespace

std::string date_text(const HistoryCommit& commit) {
  // A commit's time may be anything, and this is the end of the year 9999.
  const std::time_t time = std::clamp<std::int64_t>(commit.time, 0, 253'402'300'799);
  return fmt::format("{:%Y-%m-%d}", fmt::gmtime(time));
}

std::string coverage_text(const History& history) {
  std::size_t first = history.commits.size() - 1;
  std::size_t last = 0;
  std::vector<bool> is_recorded(history.commits.size());
  for (const TestHistory& test : history.tests) {
    first = std::min<std::size_t>(first, test.points.front().commit);
    last = std::max<std::size_t>(last, test.points.back().commit);
    for (const HistoryPoint& point : test.points) is_recorded[point.commit] = true;
  }
  const auto name = [&](std::size_t i) {
    return fmt::format("{} ({})", history.commits[i].commit.substr(0, 10),
                       date_text(history.commits[i]));
  };
  const std::size_t newer = history.commits.size() - 1 - last;
  return fmt::format("Recorded: {} of the {} from {} to {}{}.",
                     std::ranges::count(is_recorded, true), counted(last - first + 1, "commit"),
                     name(first), name(last),
                     newer > 0 ? fmt::format(", and not the {} after that", newer) : "");
}

std::string step_cause_text(const Trend& trend, const Step& step) {
  if (trend.test->points[step.to].conditions_changed) return "conditions changed";
  const auto culprit = step.blame ? likely_culprit(*step.blame) : std::nullopt;
  return culprit ? culprit->qualifier + "in " + culprit->function : "";
}

std::string step_remarks(const History& history, const Trend& trend, const Step& step) {
  const TestHistory& test = *trend.test;
  std::vector<std::string> remarks;
  const auto accepts_it = [&](const AcceptTrailer& one) {
    return pattern_applies(one.pattern, test.id);
  };
  if (std::ranges::any_of(history.accepts_at(test, step.to), accepts_it))
    remarks.emplace_back("accepted");
  if (const std::size_t gap = test.points[step.to].commit - test.points[step.from].commit - 1;
      gap > 0)
    remarks.push_back(fmt::format("or the {} before it", counted(gap, "unrecorded commit")));
  return remarks.empty() ? "" : '(' + join(remarks, "; ") + ')';
}

bool spans_conditions(const Trend& trend) {
  return std::ranges::any_of(trend.test->points, &HistoryPoint::conditions_changed);
}

std::string history_text(const History& history, const std::vector<Trend>& trends,
                         const Terminal& terminal) {
  TerminalWriter writer(terminal);
  writer.paragraph(0, coverage_text(history));
  const TestHistory* test = nullptr;
  std::size_t steps = 0;
  for (const Trend& trend : trends) {
    if (std::exchange(test, trend.test) != trend.test) {
      writer.blank_line();
      writer.spans(0, {{test->id, Style::bold}, {test->label, Style::dim}}, 4);
    }
    write_trend(writer, history, trend);
    steps += trend.steps.size();
  }
  if (steps > steps_with_culprits) {
    writer.blank_line();
    writer.paragraph(0, fmt::format("Only the {} largest of {} are listed. Name a test, or give "
                                    "--since, to see the others.",
                                    steps_with_culprits, counted(steps, "step")));
  }
  return escape_log_commands(writer.text());
}

}  // namespace grindgate
