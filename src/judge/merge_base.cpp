#include "judge/merge_base.h"

#include <algorithm>

#include "judge/judge.h"
#include "model/selection.h"

namespace grindgate {
namespace {

bool needs_comparison(const Budgets& budgets, const std::string& id) {
  return std::ranges::any_of(limits_for(budgets, id), [](const auto& entry) {
    return entry.second.max_increase && entry.second.severity != Severity::warn;
  });
}

}  // namespace

void account_for_base(Verdict& verdict, const Results& results, const Results& base,
                      const Budgets& budgets) {
  const Matching matching = match_tests(results, base);
  std::vector<std::string> uncompared;
  const auto account_for = [&](TestVerdict& test) {
    if (test.baseline != nullptr || test.comparisons.empty()) return;
    const TestResult* old = matching.find(test.id).entry;
    if (old == nullptr && !is_setup_id(test.id)) old = find_whole_target(base, test.id);
    if (old == nullptr || old->outcome == Outcome::measured) return;
    if (!has_error(*old) || !needs_comparison(budgets, test.id)) {
      uncompared.push_back(test.id);
      return;
    }
    test.state = TestState::error;
    test.fails = true;
    test.cause = NotMeasuredAtMergeBase{old->id, {old->outcome, old->cause}, old->output};
    if (verdict.exit_code != ExitCode::bad_input) verdict.exit_code = ExitCode::not_measured;
  };
  for (auto* tests : {&verdict.tests, &verdict.setups}) {
    std::ranges::for_each(*tests, account_for);
    std::ranges::stable_sort(*tests, {}, &TestVerdict::state);
  }

  for (const std::string& text : base.notices) verdict.notices.emplace_back(StoredMessage{text});
  if (!uncompared.empty())
    verdict.notices.emplace_back(NotComparedWithMergeBase{std::move(uncompared)});
  for (const std::string& problem : base.problems)
    add_problem(verdict, ExitCode::not_measured, ProblemAtMergeBase{problem});
}

}  // namespace grindgate
