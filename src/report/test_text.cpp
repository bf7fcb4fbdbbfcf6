#include "report/test_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/culprits.h"
#include "report/comparison_text.h"
#include "report/findings_text.h"
#include "report/text_width.h"
#include "report/wording.h"
#include "util/text.h"

namespace grindgate {
namespace {

Style style_of(Status status) {
  switch (status) {
    case Status::broken: return Style::red;
    case Status::warned: return Style::yellow;
    case Status::improved: return Style::green;
    default: return Style::plain;
  }
}

std::string limit_of(const MetricComparison& comparison) {
  return comparison.status == Status::improved ? "" : labelled_limits_text(comparison);
}

// What is known about the culprit's cost in the baseline, where the change alone would mislead.
std::string history_note(const Blame& blame, const BlameRow& row) {
  if (row.culprit == nullptr || !blame.of_change) return "";
  if (row.culprit->is_new) return "(new)";
  return row.culprit->before ? "" : "(" + row.after + " now)";
}

std::string calls_note(const BlameRow& row) {
  if (row.culprit == nullptr || row.culprit->calls_after == 0) return "";
  const bool single = row.culprit->calls_after == 1 && row.culprit->calls_before <= 1;
  return row.calls + (single ? " call" : " calls");
}

void write_culprits(TerminalWriter& writer, std::size_t indent, const MetricComparison& comparison,
                    std::size_t limit) {
  const auto& blame = comparison.blame;
  if (comparison.metric != &metric_of(comparison.blame.cost)) {
    const auto label = metric_of(blame.cost).label;
    writer.spans(indent, {{fmt::format("by {} ({} in all):", label, amount_of(blame, blame.total)),
                           Style::dim}});
  }
  writer.paragraph(indent, caveat_of(blame));
  const auto rows = blame_rows(blame, limit);
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, width_of(row.amount));
  const auto wrap_indent = indent + width + 4;
  for (const auto& row : rows) {
    const Span name = row.culprit == nullptr
                          ? Span{std::string(everything_else), Style::dim}
                          : Span{shorten(row.function, writer.columns_left(wrap_indent - 2))};
    writer.spans(indent,
                 {{align_right(row.amount, width)},
                  name,
                  {history_note(blame, row)},
                  {shorten(row.place, writer.columns_left(wrap_indent)), Style::dim},
                  {row.line_changed ? "(changed)" : "", Style::yellow},
                  {calls_note(row), Style::dim},
                  {row.labels.empty() ? ""
                                      : shorten("(" + join(row.labels, ", ") + ")",
                                                writer.columns_left(wrap_indent)),
                   Style::dim}},
                 wrap_indent);
    if (!is_significant(row.value, blame.total)) continue;
    for (const auto& step : row.path) writer.paragraph(wrap_indent, step);
  }
}

}  // namespace

void write_comparison(TerminalWriter& writer, std::size_t indent,
                      const MetricComparison& comparison) {
  const auto style = style_of(comparison.status);
  writer.spans(indent,
               {{std::string(comparison.metric->label)},
                {values_text(comparison)},
                {change_text(comparison), style},
                {limit_of(comparison), comparison.over_ceiling ? style : Style::dim},
                {comparison.status == Status::warned ? "(warning)" : "", style},
                {trend_text(comparison), Style::dim}},
               indent + 4);
  const auto drift = drift_lines(comparison);
  for (std::size_t i = 0; i < drift.size(); ++i)
    writer.paragraph(indent + (i == 0 ? 2 : 4), drift[i]);
  if (const auto spread = spread_text(comparison); !spread.empty()) {
    writer.paragraph(indent + 2, spread + "; " + judged_run_text(comparison),
                     {"unsteady:", Style::yellow});
  }
}

void write_comparisons(TerminalWriter& writer, std::size_t indent, const TestVerdict& test,
                       std::size_t culprits) {
  writer.paragraph(indent, match_text(test));
  const auto blamed = blamed_comparisons(test);
  for (const auto* comparison : deciding_comparisons(test)) {
    write_comparison(writer, indent, *comparison);
    if (std::ranges::count(blamed, comparison) > 0) {
      write_culprits(writer, indent + 2, *comparison, culprits);
    }
  }
}

void write_output(TerminalWriter& writer, std::size_t indent, const TestResult& result,
                  std::size_t lines) {
  for (const auto& line : excerpt(result.output, lines)) {
    writer.spans(indent, {{line.empty() ? "|" : "| " + line, Style::dim}});
  }
}

void write_next_steps(TerminalWriter& writer, std::size_t indent, const TestResult& result) {
  for (const auto& note : result.notes) writer.paragraph(indent, note, {"note:", Style::dim});
  if (!result.reproduce.empty()) {
    writer.spans(indent, {{"reproduce:", Style::dim}, {result.reproduce}}, indent + 2);
  }
}

std::string summary_of(const TestVerdict& test) {
  const auto comparisons = deciding_comparisons(test);
  if (comparisons.empty() || test.cause) return first_line(cause_text(test));
  const auto& comparison = *comparisons.front();
  std::vector<std::string> details = {change_text(comparison), limit_of(comparison)};
  std::erase(details, "");
  auto summary = fmt::format("{} {}", comparison.metric->label, values_text(comparison));
  if (!details.empty()) summary += " (" + join(details, ", ") + ")";
  if (const auto culprit = likely_culprit(comparison.blame)) {
    summary += " " + culprit->qualifier + "in " + shorten(culprit->function, 70);
    if (comparison.blame.culprits.front().is_test_code) summary += " (the test's own code)";
  }
  if (comparisons.size() > 1) summary += ", and " + counted(comparisons.size() - 1, "more metric");
  if (test.matched_by == MatchedBy::profile)
    summary += "; probably renamed from " + test.baseline->id;
  return summary;
}

}  // namespace grindgate
