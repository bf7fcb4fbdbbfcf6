#include "report/test_text.h"

#include <fmt/format.h>

#include <algorithm>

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
  if (comparison.limit.empty() || comparison.status == Status::improved) return "";
  return (comparison.limit.starts_with("max") ? "" : "limit ") + comparison.limit;
}

void write_culprits(Page& page, std::size_t indent, const MetricComparison& comparison,
                    std::size_t limit) {
  const auto& blame = comparison.blame;
  if (comparison.metric->unit == Unit::rate) {
    const auto label = metric_of(blame.cost).label;
    page.spans(indent, {{fmt::format("by {} ({} in all):", label, amount_of(blame, blame.total)),
                         Style::dim}});
  }
  page.prose(indent, caveat_of(blame));
  const auto rows = blame_rows(blame, limit);
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, width_of(row.amount));
  const auto hang = indent + width + 4;
  for (const auto& row : rows) {
    const Span name = row.function.empty() ? Span{std::string(everything_else), Style::dim}
                                           : Span{shorten(row.function, page.room(hang - 2))};
    const auto* calls = row.calls.empty() ? "" : row.calls == "1" ? " call" : " calls";
    page.spans(indent,
               {{align_right(row.amount, width)},
                name,
                {row.before == "new" ? "(new)" : ""},
                {row.before == below_cutoff ? "(" + row.after + " now)" : ""},
                {shorten(row.place, page.room(hang)), Style::dim},
                {row.calls + calls, Style::dim}},
               hang);
  }
}

}  // namespace

void write_reading(Page& page, std::size_t indent, const MetricComparison& comparison) {
  const auto style = style_of(comparison.status);
  page.spans(indent,
             {{std::string(comparison.metric->label)},
              {figures_of(comparison)},
              {comparison.change, style},
              {limit_of(comparison), comparison.over_ceiling ? style : Style::dim},
              {comparison.status == Status::warned ? "(warning)" : "", style}},
             indent + 4);
  if (!comparison.spread.empty()) {
    page.prose(indent + 2, comparison.spread + "; the best run is judged",
               {"unsteady:", Style::yellow});
  }
}

void write_readings(Page& page, std::size_t indent, const TestVerdict& test, std::size_t culprits) {
  const auto blamed = blamed_comparisons(test);
  for (const auto* comparison : deciding_comparisons(test)) {
    write_reading(page, indent, *comparison);
    if (std::ranges::count(blamed, comparison) > 0) {
      write_culprits(page, indent + 2, *comparison, culprits);
    }
  }
}

void write_output(Page& page, std::size_t indent, const TestResult& result, std::size_t lines) {
  for (const auto& line : excerpt(result.output, lines)) {
    page.spans(indent, {{line.empty() ? "|" : "| " + line, Style::dim}});
  }
}

void write_next_steps(Page& page, std::size_t indent, const TestResult& result) {
  for (const auto& note : result.notes) page.prose(indent, note, {"note:", Style::dim});
  if (!result.reproduce.empty()) {
    page.spans(indent, {{"reproduce:", Style::dim}, {result.reproduce}}, indent + 2);
  }
}

std::string summary_of(const TestVerdict& test) {
  const auto comparisons = deciding_comparisons(test);
  if (comparisons.empty() || !test.cause.empty()) return first_line(test.cause);
  const auto& comparison = *comparisons.front();
  std::vector<std::string> asides = {comparison.change, limit_of(comparison)};
  std::erase(asides, "");
  auto summary = fmt::format("{} {}", comparison.metric->label, figures_of(comparison));
  if (!asides.empty()) summary += " (" + join(asides, ", ") + ")";
  if (const Lead lead = lead_of(comparison.blame); !lead.function.empty()) {
    summary += " " + lead.hedge + "in " + shorten(lead.function, 70);
  }
  if (comparisons.size() > 1) summary += ", and " + counted(comparisons.size() - 1, "more metric");
  return summary;
}

}  // namespace grindgate
