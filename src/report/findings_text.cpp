#include "report/findings_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/comparison_text.h"
#include "report/lists_text.h"
#include "report/series_text.h"
#include "util/text.h"

namespace grindgate {
namespace findings_text {
namespace {

std::string describe(const StoredMessage& message) { return message.text; }

// Causes

std::string rename_command(const TestRenamed& test) {
  return shell_command({"grindgate", "accept", "--rename", test.from, test.to});
}

std::string describe(const TestRemoved& cause) {
  return fmt::format(
      "{} is in the baseline but no longer exists",
      cause.parameter.empty() ? "it" : "the case for " + abridge(cause.parameter, 100));
}

std::string describe(const TargetNotInRun& cause) {
  return fmt::format(
      "it is in the baseline but {0} is not in this run; if {0} is gone, name its tests to "
      "\"grindgate accept\" to drop them",
      cause.target);
}

std::string describe(const TestRenamed& cause) {
  return fmt::format("it was probably renamed to {}; to confirm that: {}", cause.to,
                     rename_command(cause));
}

std::string describe(const LeftOutByConfig& cause) {
  return fmt::format("the merge base's config measures it{}, and this change's config does not",
                     cause.tools.empty() ? "" : " with " + tools_text(cause.tools));
}

std::string describe(const SetupAbsent&) { return "it is in the baseline but not in the results"; }

std::string describe(const TestNotMeasured& cause) {
  return cause.stored_cause.empty() ? std::string(name_in(outcome_names, cause.outcome))
                                    : cause.stored_cause;
}

std::string describe(const TestSkipped& cause) {
  return (cause.in_baseline ? "it is in the baseline but now skipped: " : "") +
         (cause.stored_cause.empty() ? "it skipped itself" : cause.stored_cause);
}

std::string describe(const NoInstructionsExecuted&) {
  return "it executed no instructions, so it cannot have run";
}

std::string describe(const LimitedMetricNotMeasured& cause) {
  return fmt::format(
      "{0}: {1} has a limit but was not measured; measure it, or set \"{1}: off\" for this test",
      cause.origin, cause.metric->key);
}

std::string describe(const BaselineMetricNotMeasured& cause) {
  return fmt::format(
      "{0} is in the baseline but was not measured; measure it, accept the test without it, or "
      "set \"{0}: off\"",
      cause.metric->key);
}

std::string describe(const MetricNotInBaseline& cause) {
  return fmt::format("the baseline has no {} to compare with; accept the test to record it",
                     cause.metric->key);
}

std::string describe(const TestNotComparable& cause) {
  return "not comparable with the baseline: " + describe_differences(cause.settings);
}

std::string describe(const NotMeasuredAtMergeBase& cause) {
  std::string text =
      fmt::format("not compared, since {} could not be measured at the merge base: {}", cause.id,
                  describe(cause.failure));
  if (const auto output = trim(cause.output); !output.empty())
    text += "\nThere it printed:\n" + abridge(output, 1000);
  return text;
}

// Problems

std::string describe(const NoTestSelected&) {
  return "no test was selected; check the filter against \"grindgate list\"";
}

std::string describe(const AllTestsSkipped&) {
  return "every selected test skipped itself, so nothing was measured";
}

std::string describe(const TargetNotComparable& problem) {
  const bool is_other_cpu =
      std::ranges::count(problem.settings, "architecture", &Difference::key) > 0;
  return fmt::format(
      "{} is not comparable with the baseline: {}. {}", problem.target,
      describe_differences(problem.settings),
      is_other_cpu ? "To keep a baseline for each architecture, put {arch} into the baseline's path"
                   : "Restore the setting, or accept all its tests");
}

std::string describe(const UnmatchedPattern& problem) {
  return fmt::format("{}: the pattern \"{}\" matches no test; {}", problem.origin, problem.pattern,
                     problem.suggestion ? fmt::format("did you mean \"{}\"?", *problem.suggestion)
                                        : "\"grindgate list\" shows the ids");
}

std::string describe(const BaselineNotFound& problem) {
  return fmt::format("the baseline {} does not exist; \"grindgate accept\" creates it",
                     problem.path);
}

std::string describe(const ProblemAtMergeBase& problem) {
  return "at the merge base: " + problem.text;
}

std::string describe(const GrowthWithoutSeries& problem) {
  return fmt::format(
      "{}: this rule limits growth, but \"{}\" matches no whole series; give the target "
      "\"sizes\", or put {{n}} in the pattern where the ids have the size",
      problem.origin, problem.pattern);
}

std::string describe(const SecondSeries& problem) {
  return fmt::format(
      "{}: this rule would put {} in a second series, beside {}; a test can be in only one, so "
      "vary each size in tests of its own",
      problem.origin, problem.test, problem.series);
}

std::string describe(const GrowthNotChecked& problem) {
  return fmt::format("the growth of {} cannot be checked: {}", problem.series,
                     series_cause_text(problem.cause));
}

std::string describe(const DriftNotChecked& problem) {
  return "max_drift cannot be checked: " + problem.error;
}

// Notices

std::string describe(const ToolchainChanged& notice) {
  std::set<std::string> sorted;
  for (const Difference& change : notice.changes) sorted.insert(describe_differences({change}));
  return fmt::format("The toolchain differs from the baseline's, which alone can move figures: {}.",
                     join({sorted.begin(), sorted.end()}, "; "));
}

std::string describe(const ContextChanged& notice) {
  return fmt::format(
      "Figures moved, and the runs differ in more than the code, which may be the cause: {}.",
      describe_differences(notice.changes));
}

std::string describe(const NothingCompared&) {
  return "Nothing was compared: every test of this run is new, and the baseline's tests are "
         "missing. "
         "If a program or its tests were renamed, move their entries with \"grindgate accept "
         "--rename OLD NEW\" and compare again.";
}

std::string describe(const ProbablyRenamed& notice) {
  constexpr std::size_t max_named = 3;
  std::vector<std::string> pairs;
  for (const TestRenamed& test : notice.tests) {
    if (pairs.size() < max_named) pairs.push_back(test.from + " to " + test.to);
  }
  const std::size_t count = notice.tests.size();
  return fmt::format("{} probably renamed, and {} judged against the old name's figures: {}{}.",
                     counted(count, "test") + (count == 1 ? " was" : " were"),
                     count == 1 ? "is" : "are", join(pairs, "; "),
                     count > max_named ? "; and more" : "");
}

std::string describe(const PossiblyRenamed& notice) {
  const Unit unit = notice.metric->unit;
  return fmt::format(
      "The new test {} may be {} renamed, but its profile does not prove that, so it passes as "
      "new. "
      "If it is, it is over budget: {} {} → {} ({}). To judge it so: {}",
      notice.test.to, notice.test.from, notice.metric->label, format_value(unit, notice.before),
      format_value(unit, notice.after), change_text(unit, notice.before, notice.after),
      rename_command(notice.test));
}

std::string describe(const MatchedByIndex& notice) {
  return fmt::format(
      "The number of cases changed in {}. They are matched by index, which may be wrong, because "
      "their parameters are not known on both sides. \"grindgate accept --all\" records the "
      "parameters that print as stable text; give the other cases names.",
      some_tests(notice.groups));
}

std::string describe(const SetupNotChecked& notice) {
  const std::string cause = grindgate::describe(notice.cause);
  return fmt::format("{} is not checked: {}", notice.id, cause.substr(0, cause.find('\n')));
}

std::string describe(const PatternUnconfirmed& notice) {
  const UnmatchedPattern& pattern = notice.pattern;
  return fmt::format(
      "{}: the pattern \"{}\" matches no test of this run or of the baseline, so its rule checks "
      "nothing unless another target has such a test; {}",
      pattern.origin, pattern.pattern,
      pattern.suggestion ? fmt::format("did you mean \"{}\"?", *pattern.suggestion)
                         : "start it with that target's name to have it checked.");
}

std::string describe(const SettingsUnknown& notice) {
  return fmt::format(
      "The {} not say under which settings {} was measured; they are taken to be the same.",
      notice.in_baseline ? "baseline does" : "results do", notice.target);
}

std::string describe(const NotComparedWithMergeBase& notice) {
  return fmt::format("The merge base skipped or failed {}, so only ceilings are checked there.",
                     some_tests(notice.tests));
}

std::string describe(const NoBaselineYet& notice) {
  return fmt::format("There is no {} yet, so only ceilings are checked.", notice.path);
}

std::string describe(const ReviewFailed& notice) {
  return fmt::format("Edits to the baseline and budgets since {} could not be checked: {}",
                     notice.ref, notice.error);
}

std::string describe(const HasDrifted& notice) {
  constexpr std::size_t max_named = 3;
  std::vector<std::string> named;
  for (const auto& [id, metric, start, current] : notice.tests) {
    if (named.size() < max_named)
      named.push_back(
          fmt::format("{} ({} {})", id, metric->label, change_text(metric->unit, start, current)));
  }
  return fmt::format("{} drifted (drift_since: {}): {}{}. \"grindgate history\" shows the commits.",
                     counted(notice.tests.size(), "test"), notice.since, join(named, "; "),
                     notice.tests.size() > max_named ? "; and more" : "");
}

std::string describe(const DriftCountedFrom& notice) {
  return fmt::format(
      "Drift is counted from {}, the first record of these tests since drift_since ({}). If they "
      "are older, \"grindgate record --backfill\" fills in the past.",
      notice.commit.substr(0, 10), notice.since);
}

std::string describe(const DriftIncomplete& notice) {
  return fmt::format(
      "The drift of {} may be higher than counted, since some commits have no record of it. "
      "\"grindgate record --backfill\" fills them in.",
      some_tests(notice.tests));
}

std::string describe(const HistoryUnreadable& notice) {
  return "Drift and trends are left out: " + notice.error;
}

std::string describe(const TrailersUnreadable& notice) {
  return "The change's commits could not be searched for Grindgate-Accept: " + notice.error;
}

std::string describe(const TrailerUnmatched& notice) {
  return fmt::format(
      "\"Grindgate-Accept: {}\" in commit {} matches no test of this run; a pattern is a glob over "
      "whole ids.",
      notice.pattern, notice.commit.substr(0, 10));
}

// The qualified name makes a missing overload a compile error. Without it, the struct would convert
// back to its variant and the call would recurse forever.
constexpr auto describe_any = [](const auto& finding) { return findings_text::describe(finding); };

// Names the tests whose runs disagree on a metric that has a limit: either those of which some runs
// were ignored, or the others. Returns nothing if there are none.
std::optional<std::string> unsteady_notice(const std::vector<TestVerdict>& tests,
                                           bool with_ignored_runs) {
  constexpr std::size_t max_named = 5;
  const auto disagrees = [](const MetricComparison& one) {
    return (one.max || one.max_increase) && !spread_text(one).empty();
  };
  const auto ignores_runs = [&](const MetricComparison& one) {
    return disagrees(one) && one.spread.value_or(Spread{}).ignored > 0;
  };
  std::size_t count = 0;
  std::vector<std::string> named;
  for (const TestVerdict& test : tests) {
    auto shown = std::ranges::find_if(test.comparisons, ignores_runs);
    if ((shown != test.comparisons.end()) != with_ignored_runs) continue;
    if (!with_ignored_runs) shown = std::ranges::find_if(test.comparisons, disagrees);
    if (shown == test.comparisons.end() || ++count > max_named) continue;
    named.push_back(fmt::format("{} ({} {})", test.id, shown->metric->label, spread_text(*shown)));
  }
  if (count == 0) return std::nullopt;
  const std::string list = join(named, "; ") + (count > max_named ? "; and more" : "");
  const auto* verb = count == 1 ? "is" : "are";
  if (!with_ignored_runs)
    return fmt::format("{} {} unsteady, and judged on the best run: {}.", counted(count, "test"),
                       verb, list);
  return fmt::format(
      "{} had runs far below the baseline, and {} judged on the runs that took the baseline's "
      "path: "
      "{}. Look for a file or other state that one run leaves for the next.",
      counted(count, "test"), verb, list);
}

template <typename Finding>
std::vector<std::string> describe_each(const std::vector<Finding>& findings) {
  std::vector<std::string> texts;
  texts.reserve(findings.size());
  for (const Finding& finding : findings) texts.push_back(grindgate::describe(finding));
  return texts;
}

}  // namespace
}  // namespace findings_text

std::string describe(const Cause& cause) { return std::visit(findings_text::describe_any, cause); }

std::string describe(const Problem& problem) {
  return std::visit(findings_text::describe_any, problem);
}

std::string describe(const Notice& notice) {
  return std::visit(findings_text::describe_any, notice);
}

std::string cause_text(const TestVerdict& test) { return test.cause ? describe(*test.cause) : ""; }

std::vector<std::string> problem_texts(const Verdict& verdict) {
  return findings_text::describe_each(verdict.problems);
}

std::vector<std::string> notice_texts(const Verdict& verdict) {
  auto texts = findings_text::describe_each(verdict.notices);
  // Only the notices that put the whole comparison in doubt are more important.
  const auto position = std::ranges::find_if_not(verdict.notices, [](const Notice& notice) {
    return std::holds_alternative<ToolchainChanged>(notice) ||
           std::holds_alternative<SettingsUnknown>(notice) ||
           std::holds_alternative<NothingCompared>(notice);
  });
  for (const bool with_ignored_runs : {false, true}) {
    if (auto unsteady = findings_text::unsteady_notice(verdict.tests, with_ignored_runs))
      texts.insert(texts.begin() + (position - verdict.notices.begin()), std::move(*unsteady));
  }
  return texts;
}

std::vector<std::string> warning_texts(const std::vector<const TestResult*>& tests) {
  std::map<std::string, std::vector<std::string>> tests_by_warning;
  for (const TestResult* test : tests) {
    for (const std::string& text : std::set(test->warnings.begin(), test->warnings.end()))
      tests_by_warning[text].push_back(test->id);
  }
  std::vector<std::string> lines;
  for (const auto& [text, ids] : largest_groups_first(tests_by_warning))
    lines.push_back(some_tests(ids) + ": " + text);
  return lines;
}

std::vector<std::string> warning_texts(const Verdict& verdict) {
  std::vector<const TestResult*> results;
  for (const TestVerdict* test : verdict.tests_and_setups()) {
    if (test->result != nullptr) results.push_back(test->result);
  }
  return warning_texts(results);
}

std::string match_text(const TestVerdict& test) {
  if (test.baseline == nullptr || test.result == nullptr) return "";
  const TestResult& entry = *test.baseline;
  if (test.matched_by == MatchedBy::profile)
    return "probably renamed from " + entry.id + ", and judged against its figures";
  if (test.matched_by == MatchedBy::parameter) {
    return fmt::format("judged against {}, which had its parameter {}", entry.id,
                       abridge(entry.parameter, 100));
  }
  const std::string& parameter = test.result->parameter;
  if (parameter.empty() || entry.parameter.empty() || parameter == entry.parameter) return "";
  return fmt::format("matched by index: its parameter was {} and is now {}",
                     abridge(entry.parameter, 100), abridge(parameter, 100));
}

}  // namespace grindgate
