#include "judge/setups.h"

#include <algorithm>

#include "judge/test_verdict.h"
#include "model/selection.h"
#include "util/glob.h"

namespace grindgate {
namespace {

// A set-up that cannot be checked is an error only if a rule asks to fail on its figures.
void add_unchecked(Verdict& verdict, TestVerdict setup, Cause cause, const Budgets& budgets) {
  setup.fails = std::ranges::any_of(limits_for(budgets, setup.id), [](const auto& limit) {
    return limit.second.severity == Severity::fail;
  });
  setup.state = setup.fails ? TestState::error : TestState::skipped;
  // A set-up that was skipped and never had figures, such as that of a skipped program, is no news.
  const bool is_news = setup.baseline != nullptr || !std::holds_alternative<TestSkipped>(cause);
  if (!setup.fails && is_news) verdict.notices.emplace_back(SetupNotChecked{setup.id, cause});
  setup.cause = std::move(cause);
  verdict.setups.push_back(std::move(setup));
}

}  // namespace

void judge_setups(Verdict& verdict, const Results& results, const Results* baseline,
                  const Matching& matching, const Comparability& comparable, const Budgets& budgets,
                  const std::vector<std::string>& only) {
  const auto wanted = [&](const std::string& id) {
    return only.empty() || glob_match_any(only, id);
  };
  for (const TestResult& result : results.setups) {
    if (!wanted(result.id)) continue;
    const Match match = matching.find(result.id);
    const bool is_comparable = !comparable.changed_settings.contains(target_of(result.id));
    TestVerdict setup =
        judge_test(&result, is_comparable ? if_measured(match.entry) : nullptr, budgets);
    setup.matched_by = match.by;
    if (auto cause = setup.cause) {
      add_unchecked(verdict, std::move(setup), std::move(*cause), budgets);
    } else {
      verdict.setups.push_back(std::move(setup));
    }
  }
  if (baseline == nullptr) return;
  for (const TestResult& entry : baseline->setups) {
    if (entry.outcome == Outcome::measured && wanted(entry.id) &&
        find_setup(results, entry.id) == nullptr && has_target(results, target_of(entry.id)) &&
        would_have(results, entry.id))
      add_unchecked(verdict, {.id = entry.id, .baseline = &entry}, SetupAbsent{}, budgets);
  }
}

}  // namespace grindgate
