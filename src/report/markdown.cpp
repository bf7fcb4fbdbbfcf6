#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "report/markdown_text.h"
#include "report/reports.h"
#include "report/wording.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace markdown {
namespace {

using Tests = std::vector<const TestVerdict*>;

// A list that is cut to its allowance, between items.
struct Section {
  std::string opening;
  std::string noun;           // of an item, for saying how many were left out
  std::size_t allowance = 0;  // bytes, the opening included
  std::string closing;
};

// GitHub refuses a comment of 65,536 characters. The allowances of all sections come to 53,000
// bytes, and the lines outside them to less than 7,000. What one section leaves goes to the next.
struct Document {
  std::string text;
  std::size_t allowed = 0;

  template <typename Items, typename Show>
  void add(const Section& section, const Items& items, Show show) {
    allowed += section.allowance;
    if (items.empty()) return;
    std::string body = section.opening;
    std::size_t shown = 0;
    for (; shown < items.size(); ++shown) {
      const std::string item = show(items[shown]);
      if (body.size() + item.size() > allowed) break;
      body += item;
    }
    allowed -= std::min(allowed, body.size());
    text += body + (body.ends_with("\n\n") ? "" : "\n");
    if (shown < items.size()) {
      text += fmt::format("*Left out for length: {}. See `report.html`.*\n\n",
                          counted(items.size() - shown, "more " + section.noun));
    }
    text += section.closing;
  }
};

constexpr std::string_view readings_header =
    "| Test | Metric | Baseline | Current | Change | Limit | First culprit |\n"
    "|:--|:--|--:|--:|--:|:--|:--|\n";

Section open_section(std::string_view title, std::string_view header, std::string noun,
                     std::size_t allowance) {
  return {fmt::format("### {}\n\n{}", title, header), std::move(noun), allowance};
}

Section folded_section(std::string_view title, std::string_view header, std::string noun,
                       std::size_t allowance) {
  return {fmt::format("<details><summary>{}</summary>\n\n{}", title, header), std::move(noun),
          allowance, "</details>\n\n"};
}

std::string test_name(const TestVerdict& test) { return code(test.id, 200); }

// A command cannot be shortened, so one that is absurdly long is left to the other reports.
std::string command_block(std::string_view lead, const std::string& command) {
  if (command.empty()) return "";
  const auto quoted = block({clean_line(command)}, "sh");
  return fmt::format("{}\n\n{}", lead,
                     quoted.size() > 1500 ? "*The command is too long to show here.*\n\n" : quoted);
}

std::string reading_rows(const TestVerdict* test) {
  std::string rows;
  for (const auto* comparison : deciding_comparisons(*test)) {
    const auto unit = comparison->metric->unit;
    const Lead lead = lead_of(comparison->blame);
    const bool bold = comparison->status == Status::broken && !comparison->change.empty();
    const bool aside = comparison->status == Status::warned && test->state != TestState::warned;
    rows += row({test_name(*test), std::string(comparison->metric->label),
                 comparison->baseline ? format_value(unit, *comparison->baseline) : "none",
                 format_value(unit, comparison->current),
                 bold ? "**" + comparison->change + "**" : comparison->change,
                 prose(comparison->limit) + (aside ? " (warning)" : ""),
                 lead.function.empty() ? "" : lead.hedge + code(lead.function, 48)});
  }
  if (rows.empty()) return row({test_name(*test), prose(first_line(test->cause), 200)});
  return rows;
}

std::string blame_table(const Blame& blame) {
  const auto label = metric_of(blame.cost).label;
  std::string table = row({fmt::format("Culprit in {}", label), "Where", "Calls", "Baseline",
                           "Current", blame.of_change ? "Change" : "Share"}) +
                      "|:--|:--|--:|--:|--:|--:|\n";
  if (const auto caveat = caveat_of(blame); !caveat.empty()) table.insert(0, caveat + "\n\n");
  for (const auto& line : blame_rows(blame, 5)) {
    table += row({line.function.empty() ? std::string(everything_else) : code(line.function, 70),
                  code(line.place, 60), line.calls, line.before, line.after, line.amount});
  }
  return table + row({"**total**", "", "", "", "", "**" + amount_of(blame, blame.total) + "**"}) +
         '\n';
}

std::string next_steps(const TestVerdict& test) {
  if (test.result == nullptr) return "";
  std::string text;
  if (!test.result->notes.empty()) text = "Note: " + prose(join(test.result->notes, " ")) + "\n\n";
  return text + command_block("To reproduce:", test.result->reproduce);
}

std::string culprits_entry(const TestVerdict* test) {
  std::string text = "#### " + test_name(*test) + "\n\n";
  for (const auto* comparison : blamed_comparisons(*test)) text += blame_table(comparison->blame);
  return text + next_steps(*test);
}

std::string error_entry(const TestVerdict* test) {
  auto text = fmt::format("#### {}\n\n{}\n\n", test_name(*test), prose(first_line(test->cause)));
  if (const auto end = test->cause.find('\n'); end != std::string::npos) {
    const auto rest = excerpt(std::string_view(test->cause).substr(end + 1), 15);
    if (!rest.empty()) text += block(rest, "text");
  }
  if (test->result && !trim(test->result->output).empty()) {
    text += "<details><summary>Output</summary>\n\n" +
            block(excerpt(test->result->output, 20), "text") + "</details>\n\n";
  }
  return text + next_steps(*test);
}

std::string cause_item(const TestVerdict* test) {
  const auto cause = prose(first_line(test->cause), 300);
  return fmt::format("- {}{}{}\n", test_name(*test), cause.empty() ? "" : ": ", cause);
}

std::string new_item(const TestVerdict* test) {
  std::vector<std::string> figures;
  for (const auto& comparison : test->comparisons) {
    if (comparison.metric->key == "ir" || comparison.metric->key == "peak_heap") {
      figures.push_back(fmt::format("{} {}", comparison.metric->label, figures_of(comparison)));
    }
  }
  return fmt::format("- {}: {}\n", test_name(*test), join(figures, ", "));
}

std::string common_cause_item(const CommonCause& cause) {
  const auto place = code(place_of(cause.culprit.file, cause.culprit.line, cause.culprit.object));
  return fmt::format("**Common cause:** {}{} {}.\n\n", code(cause.culprit.function),
                     place.empty() ? "" : " at " + place, claim_of(cause));
}

// The first `count` tests, and the others.
std::pair<Tests, Tests> cut_at(const Tests& tests, std::size_t count) {
  const auto cut = tests.begin() + static_cast<std::ptrdiff_t>(std::min(count, tests.size()));
  return {{tests.begin(), cut}, {cut, tests.end()}};
}

void add_preamble(Document& document, const Verdict& verdict) {
  document.add({"", "notice", 3000}, verdict.notices,
               [](const auto& notice) { return "> **Notice:** " + prose(notice) + "\n\n"; });
  document.add({"", "problem", 4000}, verdict.problems,
               [](const auto& problem) { return "> **Error:** " + prose(problem, 900) + "\n\n"; });
  document.add({"", "common cause", 1500}, verdict.common_causes, common_cause_item);
}

void add_review(Document& document, const Review& review) {
  if (!review.edits.empty() || !review.excused.empty()) {
    document.text += fmt::format("### ⚠️ This change edits the gate\n\nCompared with {}:\n\n",
                                 code(review.base));
  }
  document.add({"", "edit", 2500}, review.edits,
               [](const auto& edit) { return "- " + prose(edit) + '\n'; });
  const auto lead = "These tests pass only because the baseline or a budget was edited:\n\n";
  document.add({lead + std::string(readings_header), "accepted test", 5000}, review.excused,
               [](const auto& test) { return reading_rows(&test); });
}

void add_errors(Document& document, const Verdict& verdict) {
  const auto [first, others] = cut_at(tests_in(verdict, TestState::error), 3);
  document.add(open_section("Errors", "", "error", 6000), first, error_entry);
  document.add({"#### Other errors\n\n", "error", 3000}, others, cause_item);
}

void add_regressions(Document& document, const Verdict& verdict) {
  auto tests = tests_in(verdict, TestState::regressed);
  const auto warned = tests_in(verdict, TestState::warned);
  // Later sections inherit what is unused, so the table must not eat the culprits' room.
  const auto saved = std::exchange(document.allowed, 0);
  document.add(open_section("Regressions", readings_header, "regressed test", 11000), tests,
               reading_rows);
  document.add(open_section("Warnings", readings_header, "warned test", 2000), warned,
               reading_rows);
  document.allowed += saved;
  tests.insert(tests.end(), warned.begin(), warned.end());
  const auto [first, others] = cut_at(tests, 3);
  document.add(open_section("Culprits", "", "test", 6000), first, culprits_entry);
  document.add(folded_section("Culprits of " + counted(others.size(), "more test"), "", "test", 0),
               others, culprits_entry);
}

void add_unsteady(Document& document, const Verdict& verdict) {
  std::vector<std::string> items;
  for (const auto& test : verdict.tests) {
    for (const auto& comparison : test.comparisons) {
      if (comparison.spread.empty()) continue;
      items.push_back(fmt::format("- {}: {} {}\n", test_name(test), comparison.metric->label,
                                  prose(comparison.spread)));
    }
  }
  document.add(open_section("Unsteady", "Runs of these tests disagree; the best is judged.\n\n",
                            "spread", 2000),
               items, [](const auto& item) { return item; });
}

void add_others(Document& document, const Verdict& verdict) {
  const auto list = [&](TestState state, std::string_view title, std::string_view header,
                        std::size_t allowance, auto show) {
    const auto tests = tests_in(verdict, state);
    const auto noun = fmt::format("{} test", name_in(test_state_names, state));
    const bool open = tests.size() <= 10 || tests.front()->fails;
    document.add(open ? open_section(title, header, noun, allowance)
                      : folded_section(counted(tests.size(), noun), header, noun, allowance),
                 tests, show);
  };
  list(TestState::improved, "Improvements", readings_header, 2500, reading_rows);
  list(TestState::added, "New tests", "", 1500, new_item);
  list(TestState::missing, "Missing tests", "", 2000, cause_item);
  list(TestState::skipped, "Skipped tests", "", 1000, cause_item);
}

}  // namespace
}  // namespace markdown

std::string markdown_report(const Verdict& verdict) {
  markdown::Document document;
  const bool passed = verdict.exit_code == ExitCode::passed;
  document.text = fmt::format("## {}: {}\n\n", passed ? "✅ grindgate passed" : "❌ grindgate failed",
                              markdown::prose(verdict.headline, 200));
  markdown::add_preamble(document, verdict);
  markdown::add_review(document, verdict.review.value_or(Review{}));
  markdown::add_errors(document, verdict);
  markdown::add_regressions(document, verdict);
  markdown::add_unsteady(document, verdict);
  markdown::add_others(document, verdict);
  document.text += fmt::format("---\n\n**In all:** {}.\n\n", join(tally_of(verdict), ", "));
  document.text += markdown::command_block("To accept these figures:", verdict.accept_command);
  if (breaks_ceiling(verdict)) document.text += fmt::format("{}\n", ceiling_advice);
  return document.text;
}

}  // namespace grindgate
