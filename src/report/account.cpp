#include "report/account.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/words.h"

namespace grindgate {
namespace {

Style style_of(Standing standing) {
  switch (standing) {
    case Standing::broken: return Style::red;
    case Standing::warned: return Style::yellow;
    case Standing::improved: return Style::green;
    default: return Style::plain;
  }
}

std::string limit_of(const Reading& reading) {
  if (reading.limit.empty() || reading.standing == Standing::improved) return "";
  return (reading.limit.starts_with("max") ? "" : "limit ") + reading.limit;
}

void write_culprits(Page& page, std::size_t indent, const Reading& reading, std::size_t limit) {
  const auto& blame = reading.blame;
  if (reading.metric->unit == Unit::rate) {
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

void write_reading(Page& page, std::size_t indent, const Reading& reading) {
  const auto style = style_of(reading.standing);
  page.spans(indent,
             {{std::string(reading.metric->label)},
              {figures_of(reading)},
              {reading.change, style},
              {limit_of(reading), reading.over_ceiling ? style : Style::dim},
              {reading.standing == Standing::warned ? "(warning)" : "", style}},
             indent + 4);
  if (!reading.spread.empty()) {
    page.prose(indent + 2, reading.spread + "; the best run is judged",
               {"unsteady:", Style::yellow});
  }
}

void write_readings(Page& page, std::size_t indent, const TestVerdict& test, std::size_t culprits) {
  const auto blamed = blamed_readings(test);
  for (const auto* reading : telling_readings(test)) {
    write_reading(page, indent, *reading);
    if (std::ranges::count(blamed, reading) > 0) {
      write_culprits(page, indent + 2, *reading, culprits);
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
  const auto readings = telling_readings(test);
  if (readings.empty() || !test.cause.empty()) return first_line(test.cause);
  const auto& reading = *readings.front();
  std::vector<std::string> asides = {reading.change, limit_of(reading)};
  std::erase(asides, "");
  auto summary = fmt::format("{} {}", reading.metric->label, figures_of(reading));
  if (!asides.empty()) summary += " (" + join(asides, ", ") + ")";
  if (const Lead lead = lead_of(reading.blame); !lead.function.empty()) {
    summary += " " + lead.hedge + "in " + shorten(lead.function, 70);
  }
  if (readings.size() > 1) summary += ", and " + counted(readings.size() - 1, "more metric");
  return summary;
}

}  // namespace grindgate
