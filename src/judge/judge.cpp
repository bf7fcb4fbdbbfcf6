#include "judge/judge.h"

#include <fmt/format.h>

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

// The largest relative move among the readings that put the test in its state.
double severity_of(const TestVerdict& test) {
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
    return std::forward_as_tuple(severity_of(b), a.id) <
           std::forward_as_tuple(severity_of(a), b.id);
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
    // A target that failed as a whole may hide tests that are wanted.
    if (!wanted(test.id) && !(has_error(test) && test.id == target_of(test.id))) continue;
    const TestResult* before = baseline_of(baseline, test.id);
    const auto obstacle = comparable.obstacles.find(target_of(test.id));
    const bool blocked = before != nullptr && test.outcome == Outcome::measured &&
                         obstacle != comparable.obstacles.end();
    TestVerdict& verdict =
        tests.emplace_back(judge_test(&test, blocked ? nullptr : before, budgets));
    if (!blocked) continue;
    verdict.baseline = before;
    verdict.state = TestState::error;
    verdict.fails = true;
    verdict.cause = "not comparable with the baseline: " + obstacle->second;
  }
  if (baseline == nullptr) return tests;
  for (const TestResult& before : baseline->tests) {
    if (before.outcome != Outcome::measured || !wanted(before.id) || !is_gone(results, before.id))
      continue;
    tests.push_back(judge_test(nullptr, &before, budgets));
  }
  return tests;
}

// Empty if something was measured, or another error already says why not.
std::string why_empty(const Verdict& verdict, const Results& results) {
  const auto ran = [](const TestVerdict& test) {
    return test.result != nullptr && test.result->outcome != Outcome::skipped;
  };
  if (!verdict.problems.empty() || is_lone_shard(results) ||
      std::ranges::any_of(verdict.tests, ran))
    return "";
  const bool any = std::ranges::any_of(
      verdict.tests, [](const TestVerdict& test) { return test.result != nullptr; });
  return any ? "every selected test skipped itself, so nothing was measured"
             : "no test was selected; check the filter against \"grindgate list\"";
}

}  // namespace

Verdict judge(const Results& results, const Results* baseline, const Budgets& budgets,
              const std::vector<std::string>& only) {
  const auto comparable = baseline != nullptr ? comparability(results, *baseline) : Comparability{};
  Verdict verdict{.problems = results.problems, .seconds = results.seconds};
  verdict.tests = judge_tests(results, baseline, budgets, only, comparable);
  sort_for_reports(verdict.tests);
  verdict.common_causes = common_causes(verdict.tests);

  verdict.notices = comparable.notices;
  verdict.notices.push_back(unsteady_notice(verdict.tests));
  verdict.notices.insert(verdict.notices.end(), results.notices.begin(), results.notices.end());
  std::erase(verdict.notices, "");
  if (auto cause = why_empty(verdict, results); !cause.empty())
    verdict.problems.push_back(std::move(cause));
  for (const auto& [target, settings] : comparable.obstacles) {
    const auto of_target = [&name = target](const TestVerdict& test) {
      return target_of(test.id) == name;
    };
    if (std::ranges::none_of(verdict.tests, of_target)) continue;
    verdict.problems.push_back(fmt::format(
        "{} is not comparable with the baseline: {}. Restore the setting, or accept all its tests",
        target, settings));
  }

  if (!verdict.problems.empty() || verdict.count(TestState::error) > 0) {
    verdict.exit_code = ExitCode::not_measured;
  } else if (std::ranges::any_of(verdict.tests, &TestVerdict::fails)) {
    verdict.exit_code = ExitCode::over_budget;
  }
  for (auto& problem :
       only.empty() ? unmatched_patterns(results, budgets) : std::vector<std::string>{}) {
    verdict.exit_code = ExitCode::bad_input;
    verdict.problems.push_back(std::move(problem));
  }
  verdict.headline = headline_of(verdict);
  return verdict;
}

bool over_budget(const TestResult& test, const Results* baseline, const Budgets& budgets) {
  return std::ranges::any_of(judge_test(&test, baseline_of(baseline, test.id), budgets).comparisons,
                             is_over);
}

void add_problem(Verdict& verdict, ExitCode code, std::string problem) {
  if (verdict.exit_code != ExitCode::bad_input) verdict.exit_code = code;
  verdict.problems.push_back(std::move(problem));
  verdict.headline = headline_of(verdict);
}

}  // namespace grindgate
