#include "judge/judge.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "judge/blame.h"
#include "judge/test_verdict.h"
#include "judge/whole_run.h"
#include "model/selection.h"
#include "util/glob.h"

namespace grindgate {
namespace {

const TestResult* baseline_of(const Results* baseline, const std::string& id) {
  const TestResult* test = baseline != nullptr ? find_test(*baseline, id) : nullptr;
  return test != nullptr && test->outcome == Outcome::measured ? test : nullptr;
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

std::vector<TestVerdict> judge_tests(const Results& results, const Results* baseline,
                                     const Budgets& budgets, const std::vector<std::string>& only,
                                     const Comparability& comparable) {
  const auto wanted = [&](const std::string& id) {
    return only.empty() || glob_match_any(only, id);
  };
  std::vector<TestVerdict> tests;
  for (const TestResult& test : results.tests) {
    // A target that failed as a whole is always reported, because it may contain selected tests.
    if (!wanted(test.id) && !(has_error(test) && test.id == target_of(test.id))) continue;
    const TestResult* before = baseline_of(baseline, test.id);
    const auto changed = comparable.changed_settings.find(target_of(test.id));
    const bool incomparable = before != nullptr && test.outcome == Outcome::measured &&
                              changed != comparable.changed_settings.end();
    TestVerdict& verdict =
        tests.emplace_back(judge_test(&test, incomparable ? nullptr : before, budgets));
    if (!incomparable) continue;
    verdict.baseline = before;
    verdict.state = TestState::error;
    verdict.fails = true;
    verdict.cause = TestNotComparable{changed->second};
  }
  if (baseline == nullptr) return tests;
  for (const TestResult& before : baseline->tests) {
    if (before.outcome != Outcome::measured || !wanted(before.id) || !is_gone(results, before.id))
      continue;
    tests.push_back(judge_test(nullptr, &before, budgets));
  }
  return tests;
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
  return NoTestSelected{};
}

bool accepting_changes(const TestVerdict& test) {
  if (test.result == nullptr) return true;
  if (test.result->outcome != Outcome::measured) return false;
  const auto differs_from_baseline = [](const MetricComparison& comparison) {
    return comparison.status != Status::unchanged && !comparison.over_ceiling;
  };
  return test.baseline == nullptr || test.state == TestState::error ||
         std::ranges::any_of(test.comparisons, differs_from_baseline);
}

}  // namespace

Verdict judge(const Results& results, const Results* baseline, const Budgets& budgets,
              const std::vector<std::string>& only) {
  const auto comparable = baseline != nullptr ? comparability(results, *baseline) : Comparability{};
  Verdict verdict{.has_baseline = baseline != nullptr, .seconds = results.seconds};
  verdict.tests = judge_tests(results, baseline, budgets, only, comparable);
  sort_for_reports(verdict.tests);
  verdict.common_causes = common_causes(verdict.tests);

  verdict.notices = comparable.notices;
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

  if (!verdict.problems.empty() || verdict.count(TestState::error) > 0) {
    verdict.exit_code = ExitCode::not_measured;
  } else if (std::ranges::any_of(verdict.tests, &TestVerdict::fails)) {
    verdict.exit_code = ExitCode::over_budget;
  }
  if (only.empty()) {
    for (auto& pattern : unmatched_patterns(results, budgets))
      add_problem(verdict, ExitCode::bad_input, std::move(pattern));
  }
  return verdict;
}

bool over_budget(const TestResult& test, const Results* baseline, const Budgets& budgets) {
  return std::ranges::any_of(judge_test(&test, baseline_of(baseline, test.id), budgets).comparisons,
                             is_over);
}

void add_problem(Verdict& verdict, ExitCode code, Problem problem) {
  if (verdict.exit_code != ExitCode::bad_input) verdict.exit_code = code;
  verdict.problems.push_back(std::move(problem));
}

bool accepting_helps(const Verdict& verdict) {
  return std::ranges::any_of(verdict.tests, accepting_changes);
}

}  // namespace grindgate
