#include <fmt/format.h>

#include "report/log_safe.h"
#include "report/reports.h"
#include "report/test_text.h"
#include "report/wording.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Of each state. Past this, a test that fails is only summed up, and any other only counted.
constexpr std::size_t console_in_full = 20;
constexpr std::size_t console_listed = 10;

void print_preamble(Page& page, const Verdict& verdict) {
  for (const auto& notice : verdict.notices) page.prose(0, notice, {"notice:", Style::yellow});
  page.gap();
  for (const auto& cause : verdict.common_causes) {
    const auto& culprit = cause.culprit;
    const auto place = shorten(place_of(culprit.file, culprit.line, culprit.object), page.room(4));
    page.prose(0,
               fmt::format("{}{} {}", shorten(culprit.function, page.room(2)),
                           place.empty() ? "" : " (" + place + ")", claim_of(cause)),
               {"common cause:", Style::bold});
  }
}

void print_in_full(Page& page, const TestVerdict& test, const Span& label) {
  page.gap();
  page.spans(0, {label, {test.id, Style::bold}}, 2);
  page.prose(2, test.cause);
  write_readings(page, 2, test, 3);
  if (test.result == nullptr) return;
  write_output(page, 2, *test.result, 40);
  write_next_steps(page, 2, *test.result);
}

void print_in_brief(Page& page, const TestVerdict& test, const Span& label) {
  page.spans(0, {label, {test.id}}, 2);
  page.prose(2, summary_of(test));
}

void print_state(Page& page, const Verdict& verdict, TestState state, const Span& label) {
  const auto tests = tests_in(verdict, state);
  const std::size_t in_full = state <= TestState::warned ? console_in_full : 0;
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (i == in_full) page.gap();
    if (i < in_full) {
      print_in_full(page, *tests[i], label);
    } else if (tests[i]->fails) {
      print_in_brief(page, *tests[i], {label.text, Style::red});
    } else if (i < console_listed) {
      print_in_brief(page, *tests[i], label);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) page.spans(0, {label, {"and " + format_count(left_out) + " more", Style::dim}});
}

void print_review(Page& page, const Review& review) {
  if (review.edits.empty() && review.excused.empty()) return;
  page.gap();
  page.prose(0, "this change edits the gate itself, compared with " + review.base,
             {"review:", Style::yellow});
  for (const auto& edit : review.edits) page.prose(2, edit, {"-"});
  for (const auto& test : review.excused) print_in_brief(page, test, {"ACCEPTED", Style::yellow});
}

void print_show_command(Page& page, const Verdict& verdict, const std::optional<std::string>& out) {
  const auto regressed = tests_in(verdict, TestState::regressed);
  if (regressed.empty()) return;
  std::vector<std::string> words = {"grindgate", "show", regressed.front()->id};
  if (out) words.insert(words.end(), {"--out", *out});
  page.spans(2, {{"To see a test's profile:"}, {shell_command(words), Style::bold}}, 4);
}

void print_ending(Page& page, const Verdict& verdict, const std::optional<std::string>& out) {
  page.gap();
  for (const auto& problem : verdict.problems) page.prose(0, problem, {"error:", Style::red});
  page.gap();
  const bool passed = verdict.exit_code == ExitCode::passed;
  page.prose(0, verdict.headline,
             passed ? Span{"PASSED:", Style::green} : Span{"FAILED:", Style::red});
  std::vector<Span> tally;
  for (auto& part : tally_of(verdict)) tally.push_back({std::move(part)});
  if (verdict.seconds > 0) tally.push_back({"in " + format_seconds(verdict.seconds), Style::dim});
  page.spans(2, tally);
  print_show_command(page, verdict, out);
  if (!verdict.accept_command.empty()) {
    page.spans(2, {{"To accept these figures:"}, {verdict.accept_command, Style::bold}}, 4);
  }
  if (breaks_ceiling(verdict)) page.prose(2, ceiling_advice);
}

}  // namespace

std::string console_report(const Verdict& verdict, const Terminal& terminal,
                           const std::optional<std::string>& out) {
  Page page(terminal);
  print_preamble(page, verdict);
  if (verdict.review) print_review(page, *verdict.review);
  // A terminal shows the end, so what matters most comes last.
  print_state(page, verdict, TestState::skipped, {"SKIPPED", Style::dim});
  print_state(page, verdict, TestState::added, {"NEW", Style::bold});
  print_state(page, verdict, TestState::improved, {"IMPROVED", Style::green});
  print_state(page, verdict, TestState::missing, {"MISSING", Style::yellow});
  print_state(page, verdict, TestState::warned, {"WARNING", Style::yellow});
  print_state(page, verdict, TestState::regressed, {"REGRESSED", Style::red});
  print_state(page, verdict, TestState::error, {"ERROR", Style::red});
  print_ending(page, verdict, out);
  return escape_log_commands(page.text());
}

}  // namespace grindgate
