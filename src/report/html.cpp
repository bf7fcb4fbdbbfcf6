#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/comparison_text.h"
#include "report/findings_text.h"
#include "report/headline.h"
#include "report/highlights.h"
#include "report/packer.h"
#include "report/reports.h"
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
constexpr DetailLimits html_detail_limits{
    .functions = 20, .calls = 6, .lines = 25, .samples = 100, .tree_rows = 80};

constexpr std::string_view html_frame =
#include "embedded/report.html.inc"
    ;
constexpr std::string_view html_style =
#include "embedded/report.css.inc"
    ;
constexpr std::string_view html_script = "'use strict';\n"
#include "embedded/data.js.inc"
#include "embedded/heap.js.inc"
#include "embedded/overview.js.inc"
#include "embedded/profile.js.inc"
#include "embedded/test.js.inc"
#include "embedded/widgets.js.inc"
// The other scripts only declare functions. This one starts the page, so it comes last.
#include "embedded/main.js.inc"
    ;

Value pack_name(Packer& p, std::string_view name) { return p.text(shorten(name, 300)); }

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

Value pack_line(Packer& p, const LineDetail& line) {
  return p.object({{"file", pack_name(p, line.file)},
                   {"line", {std::to_string(line.line)}},
                   {"name", pack_name(p, line.function)},
                   {"text", p.text(abridge(line.text, 200))},
                   {"ir", Packer::number(line.ir)},
                   {"d1", Packer::number(line.d1_misses)},
                   {"ll", Packer::number(line.ll_misses)}});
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

Value pack_profile(Packer& p, const Detail& detail) {
  return p.object({{"functions", pack_each(p, detail.functions, pack_function)},
                   {"lines", pack_each(p, detail.lines, pack_line)},
                   {"timeUnit", p.text(detail.time_unit)},
                   {"heap", pack_each(p, detail.heap, pack_sample)},
                   {"peak", Packer::number(std::uint64_t{detail.peak})},
                   {"tree", pack_each(p, detail.peak_tree, pack_heap_row)},
                   {"files", pack_each(p, detail.files, pack_name)}});
}

Value pack_blame_row(Packer& p, const BlameRow& row) {
  return p.object({{"name", pack_name(p, row.function)},
                   {"place", pack_name(p, row.place)},
                   {"calls", p.text(row.calls)},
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
                   {"rows", pack_each(p, blame_rows(*blame, 12), pack_blame_row)}});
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

// What only the test's own page shows.
Value pack_body(Packer& p, const TestVerdict& test, const DetailSource& details) {
  const TestResult none;
  const auto& result = test.result ? *test.result : none;
  const auto blames = blames_of(test);
  std::set<std::string> culprits;
  for (const auto* blame : blames) {
    for (const auto& row : blame_rows(*blame, 12)) culprits.insert(row.function);
  }
  auto detail = test.result ? details(result) : std::nullopt;
  auto notes = result.notes;
  if (auto match = match_text(test); !match.empty()) notes.push_back(std::move(match));
  return p.object({{"cause", p.text(abridge(cause_text(test), 20'000))},
                   {"output", p.text(join(excerpt(result.output, 200), "\n"))},
                   {"notes", p.texts(notes)},
                   {"warnings", p.texts(result.warnings)},
                   {"reproduce", p.text(result.reproduce)},
                   {"folder", p.text(result.profiles)},
                   {"processes", pack_each(p, result.processes, pack_process)},
                   {"blames", pack_each(p, blames, pack_blame)},
                   {"profile", detail ? pack_profile(p, highlights(std::move(*detail),
                                                                   html_detail_limits, culprits))
                                      : Value{}}});
}

Value pack_comparison(Packer& p, const MetricComparison& comparison) {
  return p.object({{"metric", p.text(comparison.metric->key)},
                   {"current", Packer::number(comparison.current)},
                   {"baseline", Packer::number(comparison.baseline)},
                   {"status", p.text(name_in(status_names, comparison.status))},
                   {"change", p.text(change_text(comparison))},
                   {"limit", p.text(limits_text(comparison))},
                   {"headroom", Packer::number(comparison.headroom)},
                   {"spread", p.text(spread_text(comparison))},
                   {"judged", p.text(comparison.spread ? judged_run_text(comparison) : "")}});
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
  std::ranges::rotate(tests, tests.begin() + std::ssize(verdict.tests));
  for (const auto* test : tests) {
    if (values.size() == count || used + p.table_size() > limit) break;
    used += values.emplace_back(pack(*test)).json.size();
  }
  return Packer::list(values, [](const auto& value) { return value; });
}

Value pack_metric(Packer& p, const Metric& metric) {
  constexpr std::array units = {"count", "bytes", "rate"};
  return p.object({{"key", p.text(metric.key)},
                   {"label", p.text(metric.label)},
                   {"unit", p.text(units.at(static_cast<std::size_t>(metric.unit)))}});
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

Value pack_summary(Packer& p, const Verdict& verdict) {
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
                   {"review", pack_review(p, verdict.review)},
                   {"accept", p.text(verdict.accept_command)},
                   {"advice", p.text(breaks_ceiling(verdict) ? ceiling_advice : "")},
                   {"metrics", pack_each(p, metrics(), pack_metric)}});
}

}  // namespace

std::string html_report(const Verdict& verdict, const DetailSource& details) {
  Packer p;
  const auto summary = pack_summary(p, verdict);
  const auto tests =
      pack_first(p, verdict, verdict.tests.size() + verdict.setups.size(), html_row_bytes,
                 [&](const auto& test) { return pack_test(p, test); });
  const auto bodies = pack_first(p, verdict, html_bodies + verdict.setups.size(), html_body_bytes,
                                 [&](const auto& test) { return pack_body(p, test, details); });
  const auto data = p.finish({fmt::format("[{},{},{}]", summary.json, tests.json, bodies.json)});
  return fmt::format(
      fmt::runtime(html_frame), fmt::arg("style", html_style), fmt::arg("data", data),
      fmt::arg("script", html_script),
      fmt::arg("outcome", verdict.exit_code == ExitCode::passed ? "passed" : "failed"));
}

}  // namespace grindgate
