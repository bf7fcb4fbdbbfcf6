#include <fmt/format.h>

#include <algorithm>

#include "report/findings_text.h"
#include "report/headline.h"
#include "report/log_safe.h"
#include "report/reports.h"
#include "report/series_text.h"
#include "report/test_text.h"
#include "report/text_width.h"
#include "report/wording.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

// How many tests of each state are shown in full, and how many get a one-line summary. Beyond these
// limits, a failing test still gets its summary, and the others are only counted.
constexpr std::size_t console_in_full = 20;
constexpr std::size_t console_listed = 10;

void print_preamble(TerminalWriter& writer, const Verdict& verdict) {
  for (const auto& notice : notice_texts(verdict))
    writer.paragraph(0, notice, {"notice:", Style::yellow});
  const auto warnings = warning_texts(verdict);
  for (std::size_t i = 0; i < std::min(warnings.size(), console_in_full); ++i)
    writer.paragraph(0, warnings[i], {"warning:", Style::yellow});
  if (warnings.size() > console_in_full) {
    writer.paragraph(
        0,
        fmt::format("and {} more, in report.html", format_count(warnings.size() - console_in_full)),
        {"warning:", Style::yellow});
  }
  writer.blank_line();
  for (const auto& cause : verdict.common_causes) {
    const auto& culprit = cause.culprit;
    const auto place =
        shorten(place_of(culprit.file, culprit.line, culprit.object), writer.columns_left(4));
    writer.paragraph(0,
                     fmt::format("{}{} {}", shorten(culprit.function, writer.columns_left(2)),
                                 place.empty() ? "" : " (" + place + ")", common_cause_text(cause)),
                     {"common cause:", Style::bold});
  }
}

void print_in_full(TerminalWriter& writer, const TestVerdict& test, const Span& label) {
  writer.blank_line();
  writer.spans(0, {label, {test.id, Style::bold}}, 2);
  writer.paragraph(2, cause_text(test));
  write_comparisons(writer, 2, test, 3);
  if (test.result == nullptr) return;
  write_output(writer, 2, *test.result, 40);
  write_next_steps(writer, 2, *test.result);
}

void print_in_brief(TerminalWriter& writer, const TestVerdict& test, const Span& label) {
  writer.spans(0, {label, {test.id}}, 2);
  writer.paragraph(2, test.state == TestState::added ? main_figures(test) : summary_of(test));
}

void print_state(TerminalWriter& writer, const Verdict& verdict, TestState state,
                 const Span& label) {
  const auto tests = tests_in(verdict, state);
  const std::size_t in_full = state <= TestState::warned ? console_in_full : 0;
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (i == in_full) writer.blank_line();
    if (i < in_full) {
      print_in_full(writer, *tests[i], label);
    } else if (tests[i]->fails) {
      print_in_brief(writer, *tests[i], {label.text, Style::red});
    } else if (i < console_listed) {
      print_in_brief(writer, *tests[i], label);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0)
    writer.spans(0, {label, {"and " + format_count(left_out) + " more", Style::dim}});
}

void print_setups(TerminalWriter& writer, const Verdict& verdict) {
  const auto setups = quiet_setups(verdict);
  const Span label{"SET-UP", Style::dim};
  writer.blank_line();
  for (std::size_t i = 0; i < std::min(setups.size(), console_listed); ++i)
    writer.spans(0, {label, {target_of(setups[i]->id)}, {main_figures(*setups[i]), Style::dim}}, 2);
  if (setups.size() > console_listed)
    writer.spans(
        0, {label, {"and " + format_count(setups.size() - console_listed) + " more", Style::dim}});
}

void print_series(TerminalWriter& writer, const Verdict& verdict, TestState state,
                  const Span& label) {
  const bool in_full = state <= TestState::warned;
  std::size_t count = 0;
  for (const SeriesVerdict& series : verdict.series) {
    if (series.state != state || (++count > console_in_full && !series.fails())) continue;
    if (in_full) writer.blank_line();
    writer.spans(0, {label, {series.id, in_full ? Style::bold : Style::plain}}, 2);
    if (in_full && count <= console_in_full) {
      write_series(writer, 2, series);
    } else {
      writer.paragraph(2, summary_of(series));
    }
  }
  if (count > console_in_full && state != TestState::regressed)
    writer.spans(0,
                 {label, {"and " + format_count(count - console_in_full) + " more", Style::dim}});
}

void print_review(TerminalWriter& writer, const Review& review) {
  if (review.empty()) return;
  writer.blank_line();
  writer.paragraph(0, "this change edits the gate itself, compared with " + review.base,
                   {"review:", Style::yellow});
  for (const auto& edit : edit_texts(review)) writer.paragraph(2, edit, {"-"});
  for (const auto& test : review.accepted)
    print_in_brief(writer, test, {"ACCEPTED", Style::yellow});
}

void print_show_command(TerminalWriter& writer, const Verdict& verdict,
                        const std::optional<std::string>& out) {
  const auto regressed = tests_in(verdict, TestState::regressed);
  if (regressed.empty()) return;
  std::vector<std::string> words = {"grindgate", "show", regressed.front()->id};
  if (out) words.insert(words.end(), {"--out", *out});
  writer.spans(2, {{"To see a test's profile:"}, {shell_command(words), Style::bold}}, 4);
}

void print_ending(TerminalWriter& writer, const Verdict& verdict,
                  const std::optional<std::string>& out) {
  writer.blank_line();
  for (const auto& problem : problem_texts(verdict))
    writer.paragraph(0, problem, {"error:", Style::red});
  writer.blank_line();
  const bool passed = verdict.exit_code == ExitCode::passed;
  writer.paragraph(0, headline_of(verdict),
                   passed ? Span{"PASSED:", Style::green} : Span{"FAILED:", Style::red});
  std::vector<Span> counts;
  for (auto& part : state_counts(verdict)) counts.push_back({std::move(part)});
  if (verdict.seconds > 0) counts.push_back({"in " + format_seconds(verdict.seconds), Style::dim});
  writer.spans(2, counts);
  print_show_command(writer, verdict, out);
  if (!verdict.accept_command.empty()) {
    writer.spans(2, {{"To accept these figures:"}, {verdict.accept_command, Style::bold}}, 4);
  }
  if (breaks_ceiling(verdict)) writer.paragraph(2, ceiling_advice);
}

}  // namespace

std::string console_report(const Verdict& verdict, const Terminal& terminal,
                           const std::optional<std::string>& out) {
  TerminalWriter writer(terminal);
  print_preamble(writer, verdict);
  if (verdict.review) print_review(writer, *verdict.review);
  print_setups(writer, verdict);
  // The most important tests come last, because the end of the output is what stays on the screen.
  print_state(writer, verdict, TestState::skipped, {"SKIPPED", Style::dim});
  print_state(writer, verdict, TestState::added, {"NEW", Style::bold});
  writer.blank_line();
  for (const TestState state : {TestState::skipped, TestState::added, TestState::unchanged})
    print_series(writer, verdict, state, {"GROWTH", Style::dim});
  print_state(writer, verdict, TestState::improved, {"IMPROVED", Style::green});
  print_state(writer, verdict, TestState::missing, {"MISSING", Style::yellow});
  print_state(writer, verdict, TestState::warned, {"WARNING", Style::yellow});
  print_series(writer, verdict, TestState::warned, {"WARNING", Style::yellow});
  print_state(writer, verdict, TestState::regressed, {"REGRESSED", Style::red});
  print_series(writer, verdict, TestState::regressed, {"GROWS TOO FAST", Style::red});
  print_state(writer, verdict, TestState::error, {"ERROR", Style::red});
  print_ending(writer, verdict, out);
  return escape_log_commands(writer.text());
}

}  // namespace grindgate
