#include "judge/judge.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "judge/blame.h"
#include "judge/comparison.h"
#include "judge/left_out.h"
#include "judge/series.h"
#include "judge/setups.h"
#include "judge/test_verdict.h"
#include "judge/whole_run.h"
#include "model/selection.h"
#include "util/glob.h"

namespace grindgate {
namespace {

const TestResult* baseline_of(const TestResult& test, const Results* baseline) {
  return baseline != nullptr ? if_measured(entry_for(test, *baseline)) : nullptr;
}

bool is_wanted(const std::vector<std::string>& only, const std::string& id) {
  return only.empty() || glob_match_any(only, id);
}

bool is_over(const MetricComparison& comparison) {
  return comparison.status == Status::broken || comparison.status == Status::warned;
}

// Only the comparisons that put the test in its state count. Exceeding a ceiling counts as a change
// by the amount of the excess.
double largest_relative_change(const TestVerdict& test) {
  const Status status = test.state == TestState::regressed ? Status::broken
                        : test.state == TestState::warned  ? Status::warned
                                                           : Status::improved;
  double worst = 0;
  for (const MetricComparison& comparison : test.comparisons) {
    if (comparison.status != status) continue;
    const double before = comparison.baseline.value_or(comparison.current);
    worst = std::max(worst, std::abs(comparison.current - before) / std::max(before, 1e-3));
    if (comparison.over_ceiling) worst = std::max(worst, -comparison.headroom.value_or(0) / 100);
  }
  return worst;
}

void sort_for_reports(std::vector<TestVerdict>& tests) {
  std::ranges::sort(tests, [](const TestVerdict& a, const TestVerdict& b) {
    if (a.state != b.state) return a.state < b.state;
    return std::forward_as_tuple(largest_relative_change(b), a.id) <
           std::forward_as_tuple(largest_relative_change(a), b.id);
  });
}

std::vector<TestVerdict> judge_tests(const Results& results, const Matching& matching,
                                     const Budgets& budgets, const std::vector<std::string>& only,
                                     const Comparability& comparable) {
  std::vector<TestVerdict> tests;
  for (const TestResult& test : results.tests) {
    // A target that failed as a whole is always reported, because it may contain selected tests.
    if (!is_wanted(only, test.id) && !(has_error(test) && test.id == target_of(test.id))) continue;
    const Match match = matching.find(test.id);
    const TestResult* before = if_measured(match.entry);
    const auto changed = comparable.changed_settings.find(target_of(test.id));
    const bool incomparable = before != nullptr && test.outcome == Outcome::measured &&
                              changed != comparable.changed_settings.end();
    TestVerdict& verdict =
        tests.emplace_back(judge_test(&test, incomparable ? nullptr : before, budgets));
    verdict.matched_by = match.by;
    // While the whole program is what is compared, a case that cannot be measured fails no gate.
    if (const std::string target = target_of(test.id);
        has_error(test) && has_whole_beside_cases(results, target) &&
        if_measured(find_test(results, target)) != nullptr &&
        matching.find(target).entry != nullptr) {
      verdict.state = TestState::skipped;
      verdict.fails = false;
    }
    if (incomparable) {
      verdict.baseline = before;
      verdict.state = TestState::error;
      verdict.fails = true;
      verdict.cause = TestNotComparable{changed->second};
    }
    // A rename is only a guess, so it does not satisfy a gate that fails on any missing test.
    if (match.by == MatchedBy::profile && budgets.on_missing == Severity::fail)
      tests.emplace_back(judge_test(nullptr, before, budgets)).cause =
          TestRenamed{match.entry->id, test.id};
  }
  for (const TestResult* before : matching.gone) {
    if (!is_wanted(only, before->id)) continue;
    TestVerdict& verdict = tests.emplace_back(judge_test(nullptr, before, budgets));
    if (may_have_omitted(results, target_of(before->id)))
      verdict.cause = TargetNotInRun{target_of(before->id)};
  }
  return tests;
}

bool compares_nothing(const Verdict& verdict) {
  const auto is_compared = [](const TestVerdict& test) {
    return test.result != nullptr && test.baseline != nullptr;
  };
  const auto is_gone_entry = [](const TestVerdict& test) { return test.result == nullptr; };
  const auto is_judged = [](const TestVerdict& test) { return !test.comparisons.empty(); };
  return std::ranges::none_of(verdict.tests, is_compared) &&
         std::ranges::any_of(verdict.tests, is_gone_entry) &&
         std::ranges::any_of(verdict.tests, is_judged);
}

// Adds the notices about tests that may have been compared with the wrong entry, or with none.
void add_matching_notices(Verdict& verdict, const Matching& matching, const Budgets& budgets,
                          const std::vector<std::string>& only) {
  if (compares_nothing(verdict)) verdict.notices.emplace_back(NothingCompared{});
  ProbablyRenamed renamed;
  for (const TestVerdict& test : verdict.tests) {
    if (test.matched_by == MatchedBy::profile)
      renamed.tests.push_back({test.baseline->id, test.id});
  }
  if (!renamed.tests.empty()) verdict.notices.emplace_back(std::move(renamed));
  for (const Rename& rename : matching.possible_renames) {
    if (!is_wanted(only, rename.test->id)) continue;
    const auto comparisons = judge_test(rename.test, rename.entry, budgets).comparisons;
    const auto over = std::ranges::find_if(comparisons, &MetricComparison::over_increase);
    if (over == comparisons.end()) continue;
    verdict.notices.emplace_back(PossiblyRenamed{{rename.entry->id, rename.test->id},
                                                 over->metric,
                                                 over->baseline.value_or(0),
                                                 over->current});
  }
  if (!matching.resized_groups.empty())
    verdict.notices.emplace_back(MatchedByIndex{matching.resized_groups});
}

// Returns nothing if a test ran, or if another problem already explains why none did.
std::optional<Problem> why_nothing_ran(const Verdict& verdict, const Results& results) {
  const auto ran = [](const TestVerdict& test) {
    return test.result != nullptr && test.result->outcome != Outcome::skipped;
  };
  if (!verdict.problems.empty() || is_lone_shard(results) ||
      std::ranges::any_of(verdict.tests, ran))
    return std::nullopt;
  const bool any = std::ranges::any_of(
      verdict.tests, [](const TestVerdict& test) { return test.result != nullptr; });
  if (any) return AllTestsSkipped{};
  // A run of only a set-up is fine if its filter names one, as the command to reproduce it does.
  const auto names_setup = [](const Selection& selection) {
    return std::ranges::any_of(
        selection.filters, [](const std::string& filter) { return filter.ends_with(setup_name); });
  };
  if (std::ranges::any_of(results.selections, names_setup) &&
      std::ranges::any_of(verdict.setups, ran))
    return std::nullopt;
  return NoTestSelected{};
}

ExitCode exit_code_of(const Verdict& verdict) {
  const auto all = verdict.tests_and_setups();
  if (!verdict.problems.empty() ||
      std::ranges::count(all, TestState::error, &TestVerdict::state) > 0)
    return ExitCode::not_measured;
  const bool fails = std::ranges::any_of(all, &TestVerdict::fails) ||
                     std::ranges::any_of(verdict.series, &SeriesVerdict::fails);
  return fails ? ExitCode::over_budget : ExitCode::passed;
}

bool accepting_changes(const TestVerdict& test) {
  if (test.result == nullptr)
    return !test.cause || !std::holds_alternative<TargetNotInRun>(*test.cause);
  if (test.result->outcome != Outcome::measured) return false;
  const auto differs_from_baseline = [](const MetricComparison& comparison) {
    return comparison.status != Status::unchanged && !comparison.over_ceiling;
  };
  return test.baseline == nullptr || test.state == TestState::error ||
         test.matched_by == MatchedBy::profile ||
         std::ranges::any_of(test.comparisons, differs_from_baseline);
}

}  // namespace

Verdict judge(const Results& results, const Results* baseline, const Budgets& budgets,
              const std::vector<std::string>& only) {
  const Results no_baseline;
  const Results& before = baseline != nullptr ? *baseline : no_baseline;
  const Matching matching = match_tests(results, before);
  const Comparability comparable = comparability(results, before, matching);
  Verdict verdict{.has_baseline = baseline != nullptr,
                  .notices = comparable.notices,
                  .seconds = results.seconds};
  verdict.tests = judge_tests(results, matching, budgets, only, comparable);
  for (const LeftOut& entry : before.left_out) {
    if (is_wanted(only, entry.id) || entry.id == target_of(entry.id))
      mark_left_out(verdict.tests, entry, budgets.on_missing);
  }
  sort_for_reports(verdict.tests);
  verdict.common_causes = common_causes(verdict.tests);
  add_matching_notices(verdict, matching, budgets, only);
  judge_setups(verdict, results, baseline, matching, comparable, budgets, only);
  sort_for_reports(verdict.setups);

  if (auto changes = context_changes(verdict, results, before); !changes.empty())
    verdict.notices.emplace_back(ContextChanged{std::move(changes)});
  for (const std::string& text : results.notices) {
    if (!text.empty()) verdict.notices.emplace_back(StoredMessage{text});
  }
  for (const std::string& text : results.problems)
    verdict.problems.emplace_back(StoredMessage{text});
  if (auto problem = why_nothing_ran(verdict, results))
    verdict.problems.push_back(std::move(*problem));
  for (const auto& [target, settings] : comparable.changed_settings) {
    const auto of_target = [&name = target](const TestVerdict& test) {
      return target_of(test.id) == name;
    };
    if (std::ranges::none_of(verdict.tests, of_target)) continue;
    verdict.problems.emplace_back(TargetNotComparable{target, settings});
  }

  verdict.exit_code = exit_code_of(verdict);
  judge_series(verdict, results, budgets, only);
  if (only.empty()) {
    for (auto& pattern : unmatched_patterns(results, budgets))
      add_problem(verdict, ExitCode::bad_input, std::move(pattern));
    for (auto& pattern : unconfirmed_patterns(results, baseline, budgets))
      verdict.notices.emplace_back(PatternUnconfirmed{std::move(pattern)});
  }
  return verdict;
}

bool over_budget(const TestResult& test, const Results* baseline, const Budgets& budgets) {
  return std::ranges::any_of(judge_test(&test, baseline_of(test, baseline), budgets).comparisons,
                             is_over);
}

bool took_cheaper_path(const TestResult& run, const Results* baseline) {
  const TestResult* before = baseline_of(run, baseline);
  return before != nullptr && (is_far_below(Tool::callgrind, run.counters, before->counters) ||
                               is_far_below(Tool::massif, run.counters, before->counters));
}

bool has_changed(const TestResult& test, const TestResult& entry, const Budgets& budgets) {
  return judge_test(&test, &entry, budgets).state != TestState::unchanged;
}

void update_outcome(Verdict& verdict) {
  sort_for_reports(verdict.tests);
  sort_for_reports(verdict.setups);
  std::ranges::stable_sort(verdict.series, {}, &SeriesVerdict::state);
  verdict.common_causes = common_causes(verdict.tests);
  if (verdict.exit_code != ExitCode::bad_input) verdict.exit_code = exit_code_of(verdict);
}

void add_problem(Verdict& verdict, ExitCode code, Problem problem) {
  if (verdict.exit_code != ExitCode::bad_input) verdict.exit_code = code;
  verdict.problems.push_back(std::move(problem));
}

bool accepting_helps(const Verdict& verdict) {
  // A program that could not be run has to be fixed first: the tests that seem to be gone may be
  // its own. And "grindgate accept" refuses results in which nothing was measured.
  const auto did_not_run = [](const TestVerdict& test) {
    return test.result != nullptr && test.result->outcome == Outcome::refused &&
           test.id == target_of(test.id);
  };
  const auto was_measured = [](const TestVerdict& test) {
    return test.result != nullptr && test.result->outcome == Outcome::measured;
  };
  if (std::ranges::any_of(verdict.tests, did_not_run) ||
      std::ranges::none_of(verdict.tests, was_measured))
    return false;
  // An older baseline has no set-ups, which alone is no reason to ask for a new one.
  const auto setup_changed = [](const TestVerdict& setup) {
    return setup.baseline != nullptr && accepting_changes(setup);
  };
  return std::ranges::any_of(verdict.tests, accepting_changes) ||
         std::ranges::any_of(verdict.setups, setup_changed) ||
         std::ranges::any_of(verdict.series, &SeriesVerdict::exceeds_baseline);
}

}  // namespace grindgate
