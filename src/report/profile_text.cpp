#include "report/profile_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/heap_text.h"
#include "report/highlights.h"
#include "report/log_safe.h"
#include "report/test_text.h"
#include "report/wording.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr DetailLimits show_limits{
    .functions = 10, .calls = 4, .lines = 20, .samples = 1000, .tree_rows = 24};
constexpr std::size_t show_sites = 10;
constexpr std::size_t show_call_graphs = 5;

void show_heading(TerminalWriter& writer, std::string title) {
  writer.blank_line();
  writer.spans(0, {{std::move(title), Style::bold}});
}

std::string figure_in(const Counters& counters, const Metric& metric) {
  const auto value = value_of(metric, counters);
  return value ? format_value(metric.unit, *value) : "";
}

std::string other_runs(const TestResult& test, const Metric& metric) {
  const auto differs = [&](const auto& run) {
    return value_of(metric, run) != value_of(metric, test.counters);
  };
  if (std::ranges::none_of(test.runs, differs)) return "";
  std::vector<std::string> figures;
  for (const auto& run : test.runs) figures.push_back(figure_in(run, metric));
  return "runs: " + join(figures, "; ");
}

void show_figures(TerminalWriter& writer, const TestResult& test) {
  Rows rows = {{"", "", ""}};
  for (const auto& metric : metrics()) {
    if (auto figure = figure_in(test.counters, metric); !figure.empty()) {
      rows.push_back({std::string(metric.label), std::move(figure), other_runs(test, metric)});
    }
  }
  writer.table(2, "lrl", rows);
}

void show_processes(TerminalWriter& writer, const TestResult& test) {
  if (test.processes.empty()) return;
  show_heading(writer, "Processes");
  Rows rows = {{"instructions", "peak heap", "process"}};
  for (const auto& share : test.processes) {
    rows.push_back({figure_in(share.counters, metric_of(Cost::ir)),
                    figure_in(share.counters, metric_of(Cost::peak_heap)), share.process});
  }
  writer.table(2, "rr~", rows);
}

void show_sites_of(TerminalWriter& writer, const TestResult& test, Cost cost, std::string title) {
  auto sites = test.attribution.sites;
  std::erase_if(sites, [&](const auto& site) { return site.costs[cost] == 0; });
  if (sites.empty()) return;
  std::stable_sort(sites.begin(), sites.end(),
                   [&](const auto& a, const auto& b) { return a.costs[cost] > b.costs[cost]; });
  sites.resize(std::min(sites.size(), show_sites));
  show_heading(writer, std::move(title));
  const auto& metric = metric_of(cost);
  Rows rows = {{std::string(metric.label), "calls", "function", "where"}};
  for (const auto& site : sites) {
    const LineCost* line = costliest_line(site, cost);
    rows.push_back({format_value(metric.unit, static_cast<double>(site.costs[cost])),
                    site.whole_calls() > 0 ? format_count(site.calls) : "", site.function,
                    line != nullptr ? place_of(line->file, line->line)
                                    : place_of(site.file, site.line, site.object)});
  }
  writer.table(2, "rr~~", rows);
}

// Code without symbols is told apart by its library alone.
std::string name_with_library(const FunctionDetail& f) {
  if (f.function != "(unnamed code)") return f.function;
  return f.function + " in " + (f.object.empty() ? "the test program" : f.object);
}

void show_functions(TerminalWriter& writer, const std::vector<FunctionDetail>& functions) {
  if (functions.empty()) return;
  show_heading(writer, "Costliest functions, library code too");
  Rows rows = {{"own Ir", "with callees", "D1 miss", "LL miss", "function"}};
  for (const auto& f : functions) {
    rows.push_back({format_count(f.self_ir), format_count(f.inclusive_ir),
                    format_count(f.d1_misses), format_count(f.ll_misses), name_with_library(f)});
  }
  writer.table(2, "rrrr~", rows);

  show_heading(writer, "Callers (<) and callees (>)");
  rows = {{"Ir", "calls", "function"}};
  for (std::size_t i = 0; i < std::min(functions.size(), show_call_graphs); ++i) {
    const auto& f = functions[i];
    rows.push_back({format_count(f.inclusive_ir), format_count(f.calls), name_with_library(f)});
    for (const auto& [mark, calls] : {std::pair{"  < ", &f.callers}, {"  > ", &f.callees}}) {
      for (const auto& call : *calls) {
        rows.push_back({format_count(call.ir), format_count(call.calls), mark + call.function});
      }
    }
  }
  writer.table(2, "rr~", rows);
}

void show_lines(TerminalWriter& writer, const std::vector<LineDetail>& lines) {
  if (lines.empty()) return;
  show_heading(writer, "Hot source lines, each with the library code that it called");
  Rows rows = {{"Ir", "D1 miss", "LL miss", "line", "source"}};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto& line = lines[i];
    if (i == 0 || line.file != lines[i - 1].file) rows.push_back({"", "", "", "", line.file + ":"});
    rows.push_back(
        {format_count(line.ir), format_count(line.d1_misses), format_count(line.ll_misses),
         std::to_string(line.line),
         "  " + (line.text.empty() ? "in " + line.function : std::string(trim(line.text)))});
  }
  writer.table(2, "rrrr~", rows);
}

void show_detail(TerminalWriter& writer, const Detail& detail, const std::string& folder) {
  show_functions(writer, detail.functions);
  show_lines(writer, detail.lines);
  if (!detail.heap.empty()) {
    show_heading(writer, "Heap over time");
    write_heap_chart(writer, detail);
  }
  if (!detail.peak_tree.empty()) {
    show_heading(writer, "Allocations at the peak, with their callers beneath them");
    write_heap_tree(writer, detail.peak_tree);
  }
  if (!detail.files.empty())
    show_heading(writer, "Raw profiles, for ms_print and, after gunzip, KCachegrind");
  for (const auto& file : detail.files) writer.spans(2, {{fmt::format("{}/{}", folder, file)}});
}

}  // namespace

std::string profile_report(const TestResult& test, const std::optional<Detail>& detail,
                           const std::string& folder, const Terminal& terminal) {
  TerminalWriter writer(terminal);
  const bool measured = test.outcome == Outcome::measured;
  writer.spans(
      0, {{test.id, Style::bold},
          {std::string(name_in(outcome_names, test.outcome)), measured ? Style::dim : Style::red}});
  writer.paragraph(2, test.cause);
  write_output(writer, 2, test, 1000);
  if (!test.parameter.empty()) writer.paragraph(2, test.parameter, {"parameter:", Style::dim});
  show_figures(writer, test);
  for (const auto& warning : test.warnings)
    writer.paragraph(2, warning, {"warning:", Style::yellow});
  write_next_steps(writer, 2, test);
  show_processes(writer, test);
  show_sites_of(writer, test, Cost::ir,
                "Project functions, each with the library code that it called");
  if (detail) {
    show_detail(writer, highlights(*detail, show_limits), folder);
  } else if (measured) {
    show_sites_of(writer, test, Cost::peak_heap,
                  "Project functions that hold the heap at its peak");
    writer.blank_line();
    writer.paragraph(
        0,
        "This test's profiles are not beside its results, so there are no callers, source "
        "lines or heap chart. Run the test again to get them.");
  }
  return escape_log_commands(writer.text());
}

}  // namespace grindgate
