#include "judge/acceptance.h"

#include <algorithm>

#include "judge/judge.h"
#include "judge/series.h"
#include "judge/test_verdict.h"
#include "judge/whole_run.h"
#include "model/selection.h"
#include "util/glob.h"

namespace grindgate {
namespace {

bool is_acceptable_rise(const MetricComparison& comparison) {
  return comparison.status == Status::broken && !comparison.over_ceiling;
}

bool is_acceptable_growth(const GrowthComparison& comparison) {
  return comparison.status == Status::broken && comparison.limit_is_baseline;
}

bool can_be_accepted(const TestVerdict& test, TrailerScope scope) {
  if (scope == TrailerScope::drift && (test.state == TestState::missing ||
                                       std::ranges::any_of(test.comparisons, [](const auto& one) {
                                         return one.over_increase && one.status == Status::broken;
                                       })))
    return false;
  return test.state == TestState::missing
             ? test.fails
             : test.state == TestState::regressed &&
                   std::ranges::any_of(test.comparisons, is_acceptable_rise);
}

void accept_test(TestVerdict& test, Review& review) {
  const TestVerdict before = test;
  for (MetricComparison& comparison : test.comparisons) {
    if (!is_acceptable_rise(comparison)) continue;
    comparison = {.metric = comparison.metric,
                  .current = comparison.current,
                  .baseline = comparison.baseline,
                  .status = Status::unchanged,
                  .max = comparison.max};
  }
  if (test.state == TestState::missing) {
    test.fails = false;
  } else {
    update_state(test);
  }
  if (!test.fails) review.accepted.push_back(before);
}

void accept_series(SeriesVerdict& series, Review& review) {
  for (GrowthComparison& comparison : series.comparisons) {
    if (!is_acceptable_growth(comparison)) continue;
    comparison.status = Status::unchanged;
    review.edits.push_back(
        {GrowthAccepted{comparison.metric, comparison.limit.value_or(Growth::constant),
                        comparison.growth.least},
         series.id});
    series.state = state_of(series);
  }
}

}  // namespace

void apply_trailers(Verdict& verdict, const Results& results,
                    const std::vector<AcceptTrailer>& trailers, const std::string& base,
                    TrailerScope scope) {
  if (trailers.empty()) return;
  if (!verdict.review) verdict.review = Review{base};
  Review& review = *verdict.review;
  for (const auto& [commit, pattern] : trailers) {
    const auto is_named = [&glob = pattern](const auto* test) {
      return pattern_applies(glob, test->id);
    };
    review.edits.push_back({AcceptedByTrailer{commit, pattern}});
    for (auto* tests : {&verdict.tests, &verdict.setups}) {
      for (TestVerdict& test : *tests) {
        if (is_named(&test) && can_be_accepted(test, scope)) accept_test(test, review);
      }
    }
    for (SeriesVerdict& series : verdict.series) {
      if (scope == TrailerScope::all && std::ranges::all_of(series.tests, is_named))
        accept_series(series, review);
    }
    if (std::ranges::none_of(verdict.tests_and_setups(), is_named) && !is_lone_shard(results) &&
        covers(results, pattern))
      verdict.notices.emplace_back(TrailerUnmatched{commit, pattern});
  }
  update_outcome(verdict);
}

std::vector<std::string> trailers_needed(const Verdict& verdict, TrailerScope scope) {
  std::vector<std::string> patterns;
  for (const SeriesVerdict& series : verdict.series) {
    if (scope == TrailerScope::all && std::ranges::any_of(series.comparisons, is_acceptable_growth))
      patterns.push_back(glob_escape(series.id));
  }
  const std::vector<std::string> of_series = patterns;
  for (const TestVerdict* test : verdict.tests_and_setups()) {
    const auto names_it = [&](const std::string& one) { return pattern_applies(one, test->id); };
    if (can_be_accepted(*test, scope) && std::ranges::none_of(of_series, names_it))
      patterns.push_back(glob_escape(test->id));
  }
  return patterns;
}

void fail_improved(Verdict& verdict) {
  for (TestVerdict& test : verdict.tests) {
    // A warning about another metric must not hide the gain.
    if (test.state == TestState::warned &&
        std::ranges::count(test.comparisons, Status::improved, &MetricComparison::status) > 0)
      test.state = TestState::improved;
    test.fails |= test.state == TestState::improved;
  }
  update_outcome(verdict);
}

}  // namespace grindgate
