#include "app/dropped_profiles.h"

#include <set>

namespace grindgate {

DroppedProfiles profiles_to_drop(KeepProfiles keep, const Verdict& verdict, const Results& results,
                                 const Results* base) {
  if (keep == KeepProfiles::all) return {};
  std::set<const TestResult*> kept;
  if (keep == KeepProfiles::changed) {
    for (const TestVerdict* test : verdict.tests_and_setups()) {
      if (test->state != TestState::unchanged) kept.insert({test->result, test->baseline});
    }
    for (const SeriesVerdict& series : verdict.series) {
      if (series.fails() || series.state == TestState::warned)
        kept.insert(series.tests.begin(), series.tests.end());
    }
    // These are unchanged only because the change edits the baseline or a budget.
    if (verdict.review) {
      for (const TestVerdict& test : verdict.review->accepted)
        kept.insert({test.result, test.baseline});
    }
  }
  DroppedProfiles dropped;
  for (const Results* owner : {&results, base}) {
    if (owner == nullptr) continue;
    for (const auto* tests : {&owner->tests, &owner->setups}) {
      for (const TestResult& test : *tests) {
        if (!test.profiles.empty() && !kept.contains(&test)) dropped[&test] = test.profiles;
      }
    }
  }
  return dropped;
}

}  // namespace grindgate
