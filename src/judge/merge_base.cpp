#include "judge/merge_base.h"

#include <fmt/format.h>

#include <algorithm>

#include "judge/judge.h"
#include "judge/review.h"
#include "judge/whole_run.h"
#include "model/selection.h"
#include "util/text.h"

namespace grindgate {
namespace {

bool needs_comparison(const Budgets& budgets, const std::string& id) {
  return std::ranges::any_of(limits_for(budgets, id), [](const auto& entry) {
    return entry.second.max_increase && entry.second.severity != Severity::warn;
  });
}

std::string cause_at_base(const TestResult& old) {
  std::string cause =
      fmt::format("not compared, since {} could not be measured at the merge base: {}", old.id,
                  old.cause.empty() ? name_in(outcome_names, old.outcome) : old.cause);
  if (const auto output = trim(old.output); !output.empty())
    cause += "\nThere it printed:\n" + abridge(output, 1000);
  return cause;
}

}  // namespace

void account_for_base(Verdict& verdict, const Results& base, const Budgets& budgets) {
  std::vector<std::string> uncompared;
  for (TestVerdict& test : verdict.tests) {
    if (test.baseline != nullptr || test.comparisons.empty()) continue;
    const TestResult* old = find_test(base, test.id);
    if (old == nullptr) old = find_test(base, target_of(test.id));
    if (old == nullptr || old->outcome == Outcome::measured) continue;
    if (!has_error(*old) || !needs_comparison(budgets, test.id)) {
      uncompared.push_back(test.id);
      continue;
    }
    test.state = TestState::error;
    test.fails = true;
    test.cause = cause_at_base(*old);
    if (verdict.exit_code != ExitCode::bad_input) verdict.exit_code = ExitCode::not_measured;
  }
  std::ranges::stable_sort(verdict.tests, {}, &TestVerdict::state);
  verdict.headline = headline_of(verdict);

  verdict.notices.insert(verdict.notices.end(), base.notices.begin(), base.notices.end());
  if (!uncompared.empty()) {
    verdict.notices.push_back(
        fmt::format("The merge base skipped or failed {}, so only ceilings are checked there.",
                    some_tests(uncompared)));
  }
  for (const std::string& problem : base.problems)
    add_problem(verdict, ExitCode::not_measured, "at the merge base: " + problem);
}

}  // namespace grindgate
