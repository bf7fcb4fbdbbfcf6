#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/culprits.h"
#include "report/comparison_text.h"
#include "report/findings_text.h"
#include "report/headline.h"
#include "report/markdown_text.h"
#include "report/reports.h"
#include "report/series_text.h"
#include "report/wording.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace markdown {
namespace {

using Tests = std::vector<const TestVerdict*>;

constexpr std::size_t most_hunks = 2;                // of one test
constexpr std::size_t most_explanation_bytes = 600;  // no other culprit is explained beyond this

// A list with a size limit. Items that do not fit are left out whole.
struct Section {
  std::string opening;
  std::string noun;           // what an item is called in the count of those left out
  std::size_t max_bytes = 0;  // including the opening
  std::string closing;
};

// GitHub refuses a comment of 65,536 characters. The limits of all sections add up to 53,000
// bytes, and the lines outside them to less than 7,000. Bytes that one section does not use are
// available to the next.
struct Document {
  std::string text;
  std::size_t bytes_left = 0;

  template <typename Items, typename Show>
  void add(const Section& section, const Items& items, Show show) {
    bytes_left += section.max_bytes;
    if (items.empty()) return;
    std::string body = section.opening;
    std::size_t shown = 0;
    for (; shown < items.size(); ++shown) {
      const std::string item = show(items[shown]);
      if (body.size() + item.size() > bytes_left) break;
      body += item;
    }
    bytes_left -= std::min(bytes_left, body.size());
    text += body + (body.ends_with("\n\n") ? "" : "\n");
    if (shown < items.size()) {
      text += fmt::format("*Left out for length: {}. See `report.html`.*\n\n",
                          counted(items.size() - shown, "more " + section.noun));
    }
    text += section.closing;
  }
};

constexpr std::string_view comparisons_header =
    "| Test | Metric | Baseline | Current | Change | Limit | First culprit |\n"
    "|:--|:--|--:|--:|--:|:--|:--|\n";

Section open_section(std::string_view title, std::string_view header, std::string noun,
                     std::size_t max_bytes) {
  return {fmt::format("### {}\n\n{}", title, header), std::move(noun), max_bytes};
}

Section folded_section(std::string_view title, std::string_view header, std::string noun,
                       std::size_t max_bytes) {
  return {fmt::format("<details><summary>{}</summary>\n\n{}", title, header), std::move(noun),
          max_bytes, "</details>\n\n"};
}

std::string test_name(const TestVerdict& test) { return code(test.id, 200); }

// A command cannot be shortened, so one that is absurdly long is left to the other reports.
std::string command_block(std::string_view introduction, const std::string& command) {
  if (command.empty()) return "";
  const auto quoted = block({clean_line(command)}, "sh");
  return fmt::format("{}\n\n{}", introduction,
                     quoted.size() > 1500 ? "*The command is too long to show here.*\n\n" : quoted);
}

std::string comparison_rows(const TestVerdict* test) {
  std::string rows;
  for (const auto* comparison : deciding_comparisons(*test)) {
    const auto unit = comparison->metric->unit;
    const auto culprit = likely_culprit(comparison->blame);
    const auto change = change_text(*comparison);
    const auto trend = trend_text(*comparison);
    const bool bold = comparison->status == Status::broken && comparison->baseline;
    const bool marked_as_warning =
        comparison->status == Status::warned && test->state != TestState::warned;
    rows += row({test_name(*test), std::string(comparison->metric->label),
                 comparison->baseline ? format_value(unit, *comparison->baseline) : "none",
                 format_value(unit, comparison->current) + (trend.empty() ? "" : "<br>" + trend),
                 bold ? "**" + change + "**" : change,
                 message(limits_text(*comparison)) + (marked_as_warning ? " (warning)" : ""),
                 culprit ? culprit->qualifier + code(culprit->function, 48) : ""});
  }
  if (rows.empty()) return row({test_name(*test), message(first_line(cause_text(*test)), 200)});
  return rows;
}

// The calls that a culprit's cost took and, unless it is among `shown`, its hunk.
std::string explanation_of(const Blame& blame, const BlameRow& line,
                           std::vector<std::vector<std::string>>& shown) {
  std::string text;
  for (const auto& step : line.path) text += "- " + message(step, 300) + '\n';
  if (!text.empty()) text += '\n';
  if (line.hunk.empty() || shown.size() >= most_hunks || std::ranges::count(shown, line.hunk) > 0)
    return text;
  shown.push_back(line.hunk);
  return text +
         fmt::format("**{}** in {} at {}:\n\n", line.amount, metric_of(blame.cost).label,
                     code(line.place, 60)) +
         block(line.hunk, "diff");
}

std::string blame_table(const Blame& blame, std::vector<std::vector<std::string>>& shown_hunks) {
  const auto label = metric_of(blame.cost).label;
  std::string table = row({fmt::format("Culprit in {}", label), "Where", "Calls", "Baseline",
                           "Current", blame.of_change ? "Change" : "Share"}) +
                      "|:--|:--|--:|--:|--:|--:|\n";
  if (const auto caveat = caveat_of(blame); !caveat.empty())
    table.insert(0, (blame.changed_elsewhere.empty() ? caveat : message(caveat)) + "\n\n");
  std::string explanations;
  for (const auto& line : blame_rows(blame, 5)) {
    std::string name =
        line.culprit == nullptr ? std::string(everything_else) : code(line.function, 70);
    if (!line.labels.empty()) name += " (" + message(join(line.labels, ", "), 100) + ")";
    table += row({name, code(line.place, 60) + (line.line_changed ? " (changed)" : ""), line.calls,
                  line.before, line.after, line.amount});
    if (is_significant(line.value, blame.total) && explanations.size() < most_explanation_bytes)
      explanations += explanation_of(blame, line, shown_hunks);
  }
  return table + row({"**total**", "", "", "", "", "**" + amount_of(blame, blame.total) + "**"}) +
         '\n' + explanations;
}

std::string next_steps(const TestVerdict& test) {
  if (test.result == nullptr) return "";
  std::string text;
  if (!test.result->notes.empty())
    text = "Note: " + message(join(test.result->notes, " ")) + "\n\n";
  return text + command_block("To reproduce:", test.result->reproduce);
}

std::string culprits_entry(const TestVerdict* test) {
  std::string text = "#### " + test_name(*test) + "\n\n";
  if (const auto match = match_text(*test); !match.empty())
    text += "Note: " + message(match) + "\n\n";
  for (const auto* comparison : deciding_comparisons(*test)) {
    if (comparison->drift)
      text += fmt::format("Drift in {}:\n\n{}", comparison->metric->label,
                          block(drift_lines(*comparison), "text"));
  }
  std::vector<std::vector<std::string>> shown_hunks;
  for (const auto* comparison : blamed_comparisons(*test))
    text += blame_table(comparison->blame, shown_hunks);
  return text + next_steps(*test);
}

std::string error_entry(const TestVerdict* test) {
  const auto cause = cause_text(*test);
  auto text = fmt::format("#### {}\n\n{}\n\n", test_name(*test), message(first_line(cause)));
  if (const auto end = cause.find('\n'); end != std::string::npos) {
    const auto rest = excerpt(std::string_view(cause).substr(end + 1), 15);
    if (!rest.empty()) text += block(rest, "text");
  }
  if (test->result && !trim(test->result->output).empty()) {
    text += "<details><summary>Output</summary>\n\n" +
            block(excerpt(test->result->output, 20), "text") + "</details>\n\n";
  }
  return text + next_steps(*test);
}

std::string cause_item(const TestVerdict* test) {
  const auto cause = message(first_line(cause_text(*test)), 300);
  return fmt::format("- {}{}{}\n", test_name(*test), cause.empty() ? "" : ": ", cause);
}

std::string figures_item(const TestVerdict* test) {
  return fmt::format("- {}: {}\n", test_name(*test), main_figures(*test));
}

std::string common_cause_item(const CommonCause& cause) {
  const auto place = code(place_of(cause.culprit.file, cause.culprit.line, cause.culprit.object));
  return fmt::format("**Common cause:** {}{} {}.\n\n", code(cause.culprit.function),
                     place.empty() ? "" : " at " + place, common_cause_text(cause));
}

// The first `count` tests, and the others.
std::pair<Tests, Tests> cut_at(const Tests& tests, std::size_t count) {
  const auto cut = tests.begin() + static_cast<std::ptrdiff_t>(std::min(count, tests.size()));
  return {{tests.begin(), cut}, {cut, tests.end()}};
}

void add_preamble(Document& document, const Verdict& verdict) {
  document.add({"", "notice", 3000}, notice_texts(verdict),
               [](const auto& notice) { return "> **Notice:** " + message(notice) + "\n\n"; });
  document.add({"", "warning", 1500}, warning_texts(verdict), [](const auto& warning) {
    return "> **Warning:** " + message(warning, 700) + "\n\n";
  });
  document.add({"", "problem", 4000}, problem_texts(verdict), [](const auto& problem) {
    return "> **Error:** " + message(problem, 900) + "\n\n";
  });
  document.add({"", "common cause", 1500}, verdict.common_causes, common_cause_item);
}

void add_review(Document& document, const Review& review) {
  if (!review.empty()) {
    document.text += fmt::format("### ⚠️ This change edits the gate\n\nCompared with {}:\n\n",
                                 code(review.base));
  }
  document.add({"", "edit", 2500}, edit_texts(review),
               [](const auto& edit) { return "- " + message(edit) + '\n'; });
  const auto introduction =
      "These tests pass only because the baseline or a budget was edited, or a commit accepts "
      "them:\n\n";
  document.add({introduction + std::string(comparisons_header), "accepted test", 4000},
               review.accepted, [](const auto& test) { return comparison_rows(&test); });
}

void add_errors(Document& document, const Verdict& verdict) {
  const auto [first, others] = cut_at(tests_in(verdict, TestState::error), 3);
  document.add(open_section("Errors", "", "error", 5000), first, error_entry);
  document.add({"#### Other errors\n\n", "error", 3000}, others, cause_item);
}

void add_regressions(Document& document, const Verdict& verdict) {
  auto tests = tests_in(verdict, TestState::regressed);
  const auto warned = tests_in(verdict, TestState::warned);
  // The bytes that earlier sections did not use are held back from these tables for the culprits.
  const auto saved = std::exchange(document.bytes_left, 0);
  document.add(open_section("Regressions", comparisons_header, "regressed test", 8000), tests,
               comparison_rows);
  document.add(open_section("Warnings", comparisons_header, "warned test", 2000), warned,
               comparison_rows);
  document.bytes_left += saved;
  tests.insert(tests.end(), warned.begin(), warned.end());
  const auto [first, others] = cut_at(tests, 3);
  document.add(open_section("Culprits", "", "test", 6000), first, culprits_entry);
  document.add(folded_section("Culprits of " + counted(others.size(), "more test"), "", "test", 0),
               others, culprits_entry);
}

std::string series_entry(const SeriesVerdict* series) {
  std::string text =
      fmt::format("#### {} {}\n\n", series->fails() ? "❌" : "⚠️", code(series->id, 200));
  if (series->cause) text += message(series_cause_text(*series->cause)) + "\n\n";
  for (const GrowthComparison* comparison : deciding_growths(*series)) {
    text += "- " + growth_heading(*comparison) + '\n';
    for (const GrowthCurve* curve : deciding_curves(*comparison)) {
      const auto place = code(place_of(curve->file, curve->line, curve->object), 60);
      text += fmt::format("  - {}{}\n", message(curve_text(*series, *comparison, *curve), 300),
                          place.empty() ? "" : ", at " + place);
    }
  }
  if (const auto advice = advice_for(*series); !advice.empty()) text += '\n' + advice + '\n';
  return text + '\n';
}

void add_series(Document& document, const Verdict& verdict) {
  std::vector<const SeriesVerdict*> notable;
  std::vector<const SeriesVerdict*> others;
  for (const SeriesVerdict& series : verdict.series)
    (series.state <= TestState::warned ? notable : others).push_back(&series);
  document.add(open_section("Growth", "", "item", 2500), notable, series_entry);
  document.add(folded_section("Growth of each series", "", "item", 500), others,
               [](const SeriesVerdict* series) {
                 return fmt::format("- {}: {}\n", code(series->id, 200),
                                    message(summary_of(*series), 300));
               });
}

void add_unsteady(Document& document, const Verdict& verdict) {
  std::vector<std::string> items;
  for (const auto& test : verdict.tests) {
    for (const auto& comparison : test.comparisons) {
      const auto spread = spread_text(comparison);
      if (spread.empty()) continue;
      const bool is_best = comparison.spread.value_or(Spread{}).ignored == 0;
      items.push_back(fmt::format("- {}: {} {}{}\n", test_name(test), comparison.metric->label,
                                  message(spread),
                                  is_best ? "" : "; " + judged_run_text(comparison)));
    }
  }
  document.add(open_section("Unsteady", "Runs of these tests disagree; the best is judged.\n\n",
                            "spread", 2000),
               items, [](const auto& item) { return item; });
}

void add_others(Document& document, const Verdict& verdict) {
  const auto list = [&](TestState state, std::string_view title, std::string_view header,
                        std::size_t max_bytes, auto show) {
    const auto tests = tests_in(verdict, state);
    const auto noun = fmt::format("{} test", name_in(test_state_names, state));
    const bool open = tests.size() <= 10 || tests.front()->fails;
    document.add(open ? open_section(title, header, noun, max_bytes)
                      : folded_section(counted(tests.size(), noun), header, noun, max_bytes),
                 tests, show);
  };
  list(TestState::improved, "Improvements", comparisons_header, 2500, comparison_rows);
  list(TestState::added, "New tests", "", 1500, figures_item);
  list(TestState::missing, "Missing tests", "", 2000, cause_item);
  list(TestState::skipped, "Skipped tests", "", 1000, cause_item);
  document.add(folded_section("Set-up of each program", "", "set-up", 500), quiet_setups(verdict),
               figures_item);
}

}  // namespace
}  // namespace markdown

std::string markdown_report(const Verdict& verdict) {
  markdown::Document document;
  const bool passed = verdict.exit_code == ExitCode::passed;
  document.text = fmt::format("## {}: {}\n\n", passed ? "✅ grindgate passed" : "❌ grindgate failed",
                              markdown::message(headline_of(verdict), 200));
  markdown::add_preamble(document, verdict);
  markdown::add_review(document, verdict.review.value_or(Review{}));
  markdown::add_errors(document, verdict);
  markdown::add_series(document, verdict);
  markdown::add_regressions(document, verdict);
  markdown::add_unsteady(document, verdict);
  markdown::add_others(document, verdict);
  document.text += fmt::format("---\n\n**In all:** {}.\n\n", join(state_counts(verdict), ", "));
  document.text += markdown::command_block("To accept these figures:", verdict.accept_command);
  if (breaks_ceiling(verdict)) document.text += fmt::format("{}\n", ceiling_advice);
  return document.text;
}

}  // namespace grindgate
