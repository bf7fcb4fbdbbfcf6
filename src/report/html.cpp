#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "report/comparison_text.h"
#include "report/findings_text.h"
#include "report/flame_graph.h"
#include "report/headline.h"
#include "report/highlights.h"
#include "report/html_series.h"
#include "report/next_steps.h"
#include "report/packer.h"
#include "report/reports.h"
#include "report/source_lines.h"
#include "report/test_text.h"
#include "report/text_width.h"
#include "report/wording.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

using Value = Packer::Value;

// The verdict lists failing tests first, so they are the last to be left out.
constexpr std::size_t html_row_bytes = 5'000'000;
constexpr std::size_t html_body_bytes = 6'000'000;
constexpr std::size_t html_bodies = 2'000;
constexpr std::size_t html_culprits = 12;
// The frames of each flame graph, for a test that moved and for one that did not.
constexpr std::size_t html_frames = 200;
constexpr std::size_t html_quiet_frames = 40;
constexpr DetailLimits html_detail_limits{
    .functions = 20, .calls = 6, .lines = 25, .samples = 100, .tree_rows = 80};

constexpr std::string_view html_frame =
#include "embedded/report.html.inc"
    ;
constexpr std::string_view html_style =
#include "embedded/report.css.inc"
    ;
constexpr std::string_view html_script = "'use strict';\n"
#include "embedded/address.js.inc"
#include "embedded/data.js.inc"
#include "embedded/flame.js.inc"
#include "embedded/growth.js.inc"
#include "embedded/heap.js.inc"
#include "embedded/overview.js.inc"
#include "embedded/profile.js.inc"
#include "embedded/test.js.inc"
#include "embedded/tests_table.js.inc"
#include "embedded/widgets.js.inc"
// The other scripts only declare functions. This one starts the page, so it comes last.
#include "embedded/main.js.inc"
    ;

Value pack_name(Packer& p, std::string_view name) { return p.text(shorten(name, 300)); }

Value pack_sentence(Packer& p, std::string_view text) { return p.text(abridge(text, 700)); }

Value pack_unit(Packer& p, Unit unit) {
  constexpr std::array units = {"count", "bytes", "rate"};
  return p.text(units.at(static_cast<std::size_t>(unit)));
}

Value pack_calls(Packer& p, const std::vector<CallDetail>& calls) {
  return Packer::list(calls, [&](const auto& call) {
    return p.object({{"name", pack_name(p, call.function)},
                     {"calls", Packer::number(call.calls)},
                     {"ir", Packer::number(call.ir)}});
  });
}

Value pack_function(Packer& p, const FunctionDetail& f) {
  return p.object({{"name", pack_name(p, f.function)},
                   {"place", pack_name(p, place_of(f.file, f.line, f.object))},
                   {"calls", Packer::number(f.calls)},
                   {"self", Packer::number(f.self_ir)},
                   {"inclusive", Packer::number(f.inclusive_ir)},
                   {"d1", Packer::number(f.d1_misses)},
                   {"ll", Packer::number(f.ll_misses)},
                   {"callers", pack_calls(p, f.callers)},
                   {"callees", pack_calls(p, f.callees)}});
}

Value pack_line_costs(Packer& p, const std::optional<LineDetail>& line) {
  if (!line) return {};
  return p.object({{"ir", Packer::number(line->ir)},
                   {"d1", Packer::number(line->d1_misses)},
                   {"ll", Packer::number(line->ll_misses)}});
}

Value pack_line(Packer& p, const LinePair& pair) {
  const LineDetail& line = pair.line();
  return p.object({{"file", pack_name(p, line.file)},
                   {"line", {std::to_string(line.line)}},
                   {"name", pack_name(p, line.function)},
                   {"text", p.text(abridge(line.text, 200))},
                   {"changed", Packer::flag(pair.is_changed)},
                   {"now", pack_line_costs(p, pair.now)},
                   {"before", pack_line_costs(p, pair.before)}});
}

Value pack_sample(Packer& p, const HeapSample& sample) {
  return p.object({{"time", Packer::number(sample.time)},
                   {"useful", Packer::number(sample.useful)},
                   {"extra", Packer::number(sample.extra)},
                   {"stacks", Packer::number(sample.stacks)}});
}

Value pack_heap_row(Packer& p, const HeapRow& row) {
  return p.object({{"depth", {std::to_string(row.depth)}},
                   {"bytes", Packer::number(row.bytes)},
                   {"name", pack_name(p, row.function)},
                   {"place", pack_name(p, place_of(row.file, row.line))}});
}

// Packs each item with a function above.
template <typename Items, typename Pack>
Value pack_each(Packer& p, const Items& items, Pack pack) {
  return Packer::list(items, [&](const auto& item) { return pack(p, item); });
}

Value pack_profile(Packer& p, const Detail& detail, const std::vector<LinePair>& lines) {
  return p.object({{"functions", pack_each(p, detail.functions, pack_function)},
                   {"lines", pack_each(p, lines, pack_line)},
                   {"timeUnit", p.text(detail.time_unit)},
                   {"heap", pack_each(p, detail.heap, pack_sample)},
                   {"peak", Packer::number(std::uint64_t{detail.peak})},
                   {"tree", pack_each(p, detail.peak_tree, pack_heap_row)},
                   {"files", pack_each(p, detail.files, pack_name)}});
}

Value pack_frame(Packer& p, const FlameFrame& frame) {
  return p.object({{"depth", {std::to_string(frame.depth)}},
                   {"name", pack_name(p, frame.function)},
                   {"own", Packer::number(frame.now.own)},
                   {"total", Packer::number(frame.now.total)},
                   {"ownBefore", Packer::number(frame.before.own)},
                   {"totalBefore", Packer::number(frame.before.total)},
                   {"estimate", Packer::number(std::uint64_t{frame.is_estimate})}});
}

Value pack_flame(Packer& p, const FlameGraph& graph) {
  const Metric& metric = metric_of(graph.cost);
  return p.object({{"key", p.text(metric.key)},
                   {"label", p.text(metric.label)},
                   {"unit", pack_unit(p, metric.unit)},
                   {"differential", Packer::flag(graph.is_differential)},
                   {"notes", p.texts(flame_notes(graph))},
                   {"frames", pack_each(p, graph.frames, pack_frame)}});
}

// The graphs of the costs that put the test in its state come first, and then the usual ones.
std::vector<FlameGraph> flames_of(const TestVerdict& test) {
  if (test.comparisons.empty() || test.result->attribution.sites.empty()) return {};
  std::vector<Cost> costs;
  for (const auto* comparison : deciding_comparisons(test)) costs.push_back(comparison->blame.cost);
  const std::size_t frames = costs.empty() ? html_quiet_frames : html_frames;
  costs.insert(costs.end(),
               {Cost::ir, Cost::d1_misses, Cost::ll_misses, Cost::peak_heap, Cost::allocations});
  std::vector<FlameGraph> graphs;
  for (const Cost cost : costs) {
    if (std::ranges::count(graphs, cost, &FlameGraph::cost) > 0) continue;
    if (auto graph = flame_graph(cost, *test.result, compared_baseline(test)))
      graphs.push_back(widest_frames(std::move(*graph), frames));
  }
  return graphs;
}

Value pack_blame_row(Packer& p, const BlameRow& row) {
  return p.object({{"name", pack_name(p, row.function)},
                   {"place", pack_name(p, row.place)},
                   {"calls", p.text(row.calls)},
                   {"labels", pack_each(p, row.labels, pack_name)},
                   {"changed", Packer::flag(row.line_changed)},
                   {"path", pack_each(p, row.path, pack_sentence)},
                   {"hunk", pack_each(p, row.hunk, pack_sentence)},
                   {"before", p.text(row.before)},
                   {"after", p.text(row.after)},
                   {"amount", p.text(row.amount)},
                   {"value", {std::to_string(row.value)}}});
}

Value pack_blame(Packer& p, const Blame* blame) {
  return p.object({{"label", p.text(metric_of(blame->cost).label)},
                   {"caveat", p.text(caveat_of(*blame))},
                   {"ofChange", Packer::flag(blame->of_change)},
                   {"total", p.text(amount_of(*blame, blame->total))},
                   {"rows", pack_each(p, blame_rows(*blame, html_culprits), pack_blame_row)}});
}

Value pack_process(Packer& p, const ProcessShare& share) {
  return p.object({{"name", pack_name(p, share.process)},
                   {"ir", Packer::number(value_of(metric_of(Cost::ir), share.counters))},
                   {"heap", Packer::number(value_of(metric_of(Cost::peak_heap), share.counters))}});
}

// The blames behind the test's state, then the function diff unless it is one of them.
std::vector<const Blame*> blames_of(const TestVerdict& test) {
  std::vector<const Blame*> blames;
  for (const auto* comparison : blamed_comparisons(test)) blames.push_back(&comparison->blame);
  if (!test.instructions.culprits.empty() &&
      std::ranges::count(blames, Cost::ir, &Blame::cost) == 0) {
    blames.push_back(&test.instructions);
  }
  return blames;
}

Value pack_step(Packer& p, const NextStep& step) {
  return p.object({{"label", p.text(step.label)}, {"command", p.text(step.command)}});
}

// What only the test's own page shows.
Value pack_body(Packer& p, const TestVerdict& test, const ReportInput& input) {
  const TestResult none;
  const auto& result = test.result ? *test.result : none;
  const auto blames = blames_of(test);
  std::set<std::string> culprits;
  for (const auto* blame : blames) {
    for (const auto& row : blame_rows(*blame, html_culprits)) culprits.insert(row.function);
  }
  Value profile;
  if (auto detail = test.result ? input.details(result) : std::nullopt) {
    const TestResult* baseline = compared_baseline(test);
    const auto old = baseline != nullptr ? input.details(*baseline) : std::nullopt;
    const auto lines = paired_lines(detail->lines, old.value_or(Detail{}).lines, input.diff,
                                    html_detail_limits.lines);
    profile = pack_profile(p, highlights(std::move(*detail), html_detail_limits, culprits), lines);
  }
  auto notes = result.notes;
  if (auto match = match_text(test); !match.empty()) notes.push_back(std::move(match));
  return p.object({{"cause", p.text(abridge(cause_text(test), 20'000))},
                   {"steps", pack_each(p, steps_for_missing(test, input.verdict), pack_step)},
                   {"output", p.text(join(excerpt(result.output, 200), "\n"))},
                   {"notes", p.texts(notes)},
                   {"warnings", p.texts(result.warnings)},
                   {"reproduce", p.text(result.reproduce)},
                   {"folder", p.text(result.profiles)},
                   {"processes", pack_each(p, result.processes, pack_process)},
                   {"blames", pack_each(p, blames, pack_blame)},
                   {"flames", pack_each(p, flames_of(test), pack_flame)},
                   {"profile", profile}});
}

Value pack_comparison(Packer& p, const MetricComparison& comparison) {
  const Metric& metric = *comparison.metric;
  const auto ceiling =
      comparison.over_ceiling ? format_value(metric.unit, comparison.max.value_or(0)) : "";
  const auto floor = !comparison.noise_floor ? ""
                     : metric.unit == Unit::rate
                         ? format_value(Unit::count, *comparison.noise_floor) + " misses"
                         : format_value(metric.unit, *comparison.noise_floor);
  return p.object({{"metric", p.text(metric.key)},
                   {"current", Packer::number(comparison.current)},
                   {"baseline", Packer::number(comparison.baseline)},
                   {"status", p.text(name_in(status_names, comparison.status))},
                   {"change", p.text(change_text(comparison))},
                   {"limit", p.text(limits_text(comparison))},
                   {"ceiling", p.text(ceiling)},
                   {"noiseFloor", p.text(floor)},
                   {"trend", p.text(trend_text(comparison))},
                   {"drift", p.text(join(drift_lines(comparison), "\n"))},
                   {"headroom", Packer::number(comparison.headroom)},
                   {"spread", p.text(spread_text(comparison))},
                   {"judged", p.text(comparison.spread ? judged_run_text(comparison) : "")}});
}

// The functions that the filter finds a test by. Unlike the names on show, these are nearly whole.
std::vector<std::string> culprit_names(const TestVerdict& test) {
  std::set<std::string> names;
  for (const auto* comparison : blamed_comparisons(test)) {
    for (const auto& row : blame_rows(comparison->blame, html_culprits)) {
      if (row.culprit == nullptr) continue;
      names.insert(shorten(row.function, 2000));
      for (const auto& step : row.culprit->path) names.insert(shorten(step.function, 2000));
    }
  }
  return {names.begin(), names.end()};
}

// What the table of tests shows.
Value pack_test(Packer& p, const TestVerdict& test) {
  const auto blamed = blamed_comparisons(test);
  const auto culprit = blamed.empty() ? std::nullopt : likely_culprit(blamed[0]->blame);
  const auto hint = culprit && !test.cause ? culprit->qualifier + culprit->function
                                           : first_line(cause_text(test));
  return p.object({{"id", p.text(shorten(test.id, 2000))},
                   {"state", p.text(name_in(test_state_names, test.state))},
                   {"isSetup", Packer::flag(is_setup_id(test.id))},
                   {"hint", pack_name(p, hint)},
                   {"culprits", p.texts(culprit_names(test))},
                   {"comparisons", pack_each(p, test.comparisons, pack_comparison)}});
}

// Packs at most `count` tests, and stops once they and the strings that they add exceed `bytes`.
template <typename Pack>
Value pack_first(Packer& p, const Verdict& verdict, std::size_t count, std::size_t bytes,
                 Pack pack) {
  std::vector<Value> values;
  const auto limit = bytes + p.table_size();
  std::size_t used = 0;
  // The few set-ups come first, so that they are never left out.
  auto tests = verdict.tests_and_setups();
  std::rotate(tests.begin(), tests.begin() + std::ssize(verdict.tests), tests.end());
  for (const auto* test : tests) {
    if (values.size() == count || used + p.table_size() > limit) break;
    used += values.emplace_back(pack(*test)).json.size();
  }
  return Packer::list(values, [](const auto& value) { return value; });
}

Value pack_metric(Packer& p, const Metric& metric) {
  return p.object({{"key", p.text(metric.key)},
                   {"label", p.text(metric.label)},
                   {"unit", pack_unit(p, metric.unit)}});
}

Value pack_common_cause(Packer& p, const CommonCause& cause) {
  const auto& culprit = cause.culprit;
  return p.object({{"name", pack_name(p, culprit.function)},
                   {"place", pack_name(p, place_of(culprit.file, culprit.line, culprit.object))},
                   {"description", p.text(common_cause_text(cause))}});
}

Value pack_review(Packer& p, const std::optional<Review>& review) {
  if (!review || review->empty()) return {};
  auto edits = edit_texts(*review);
  for (const auto& test : review->accepted) {
    edits.push_back(fmt::format("Accepted {}: {}", test.id, summary_of(test)));
  }
  return p.object({{"base", p.text(review->base)}, {"edits", p.texts(edits)}});
}

Value pack_summary(Packer& p, const ReportInput& input) {
  const Verdict& verdict = input.verdict;
  const auto pack_count = [&](std::string_view name) {
    const std::uint64_t count = verdict.count(*named_in<TestState>(test_state_names, name));
    return p.object({{"state", p.text(name)}, {"count", Packer::number(count)}});
  };
  return p.object({{"passed", Packer::flag(verdict.exit_code == ExitCode::passed)},
                   {"headline", p.text(headline_of(verdict))},
                   {"duration", p.text(verdict.seconds > 0 ? format_seconds(verdict.seconds) : "")},
                   {"counts", Packer::list(test_state_names, pack_count)},
                   {"problems", p.texts(problem_texts(verdict))},
                   {"notices", p.texts(notice_texts(verdict))},
                   {"warnings", p.texts(warning_texts(verdict))},
                   {"causes", pack_each(p, verdict.common_causes, pack_common_cause)},
                   {"series", pack_series(p, verdict)},
                   {"review", pack_review(p, verdict.review)},
                   {"accept", p.text(verdict.accept_command)},
                   {"advice", p.text(breaks_ceiling(verdict) ? ceiling_advice : "")},
                   {"showFlags", p.text(input.out ? shell_command({"--out", *input.out}) : "")},
                   {"metrics", pack_each(p, metrics(), pack_metric)}});
}

}  // namespace

std::string html_report(const ReportInput& input) {
  const Verdict& verdict = input.verdict;
  Packer p;
  const auto summary = pack_summary(p, input);
  const auto tests =
      pack_first(p, verdict, verdict.tests.size() + verdict.setups.size(), html_row_bytes,
                 [&](const auto& test) { return pack_test(p, test); });
  const auto bodies = pack_first(p, verdict, html_bodies + verdict.setups.size(), html_body_bytes,
                                 [&](const auto& test) { return pack_body(p, test, input); });
  const auto data = p.finish({fmt::format("[{},{},{}]", summary.json, tests.json, bodies.json)});
  return fmt::format(
      fmt::runtime(html_frame), fmt::arg("style", html_style), fmt::arg("data", data),
      fmt::arg("script", html_script),
      fmt::arg("outcome", verdict.exit_code == ExitCode::passed ? "passed" : "failed"));
}

}  // namespace grindgate
