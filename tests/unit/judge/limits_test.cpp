#include <gmock/gmock.h>

#include "judge/judge.h"
#include "judge/test_verdict.h"
#include "report/comparison_text.h"
#include "report/findings_text.h"
#include "sample_results.h"

namespace grindgate {
namespace {

using C = Counter;

Budgets rule_for_t(const std::string& limits) {
  return budgets_of(limits.empty() ? "" : "budgets:\n- {tests: t, " + limits + "}");
}

std::string_view state_after(const Counters& before, const Counters& after,
                             const std::string& limits = "") {
  const TestResult baseline = measured("t", before);
  const TestResult test = measured("t", after);
  return name_in(test_state_names, judge_test(&test, &baseline, rule_for_t(limits)).state);
}

TEST(Limits, GrowthMustPassBothTheMarginAndTheNoiseFloor) {
  EXPECT_EQ(state_after({}, {{C::Ir, 1'020'000}}), "unchanged");
  EXPECT_EQ(state_after({}, {{C::Ir, 1'020'001}}), "regressed");
  EXPECT_EQ(state_after({{C::Ir, 1000}}, {{C::Ir, 6000}}), "unchanged");
  EXPECT_EQ(state_after({{C::Ir, 1000}}, {{C::Ir, 6001}}), "regressed");
  EXPECT_EQ(state_after({}, {{C::Ir, 980'000}}), "unchanged");
  EXPECT_EQ(state_after({}, {{C::Ir, 979'999}}), "improved");
  EXPECT_EQ(state_after({}, {{C::peak_heap, 102'001}}), "regressed");
  EXPECT_EQ(state_after({{C::peak_heap, 0}}, {{C::peak_heap, 1024}}), "unchanged");
  EXPECT_EQ(state_after({{C::peak_heap, 0}}, {{C::peak_heap, 1025}}), "regressed");
  EXPECT_EQ(state_after({}, {{C::Ir, 1'000'001}}, "ir: {max_increase: 0, noise_floor: 0}"),
            "regressed");
  EXPECT_EQ(state_after({}, {{C::Ir, 1'100'000}}, "ir: {max_increase: 100k}"), "unchanged");
}

TEST(Limits, AGainInOneMetricDoesNotHideALossInAnother) {
  EXPECT_EQ(state_after({}, {{C::Ir, 500'000}, {C::peak_heap, 200'000}}), "regressed");
}

TEST(Limits, ARateFailsOnlyWhenItsMissesRiseToo) {
  EXPECT_EQ(state_after({}, {{C::D1mr, 6000}}), "unchanged");
  EXPECT_EQ(state_after({}, {{C::D1mr, 6001}}), "regressed");
  EXPECT_EQ(state_after({}, {{C::Dr, 0}, {C::D1mr, 5000}}), "unchanged");
  EXPECT_EQ(state_after({}, {{C::Dr, 0}, {C::D1mr, 5001}}), "regressed");
  EXPECT_EQ(state_after({{C::D1mr, 100'000}}, {{C::D1mr, 110'000}}), "unchanged");
  EXPECT_EQ(state_after({{C::D1mr, 100'000}}, {{C::D1mr, 110'001}}), "regressed");
  EXPECT_EQ(state_after({}, {{C::DLmr, 8001}}), "regressed");
  EXPECT_EQ(state_after({{C::Dr, 0}, {C::Dw, 0}, {C::D1mr, 0}}, {}), "regressed");
}

TEST(Limits, ACeilingIgnoresTheBaselineAndTheNoiseFloor) {
  EXPECT_EQ(state_after({}, {}, "ir: 1M"), "unchanged");
  EXPECT_EQ(state_after({}, {}, "ir: 999_999"), "regressed");
  EXPECT_EQ(state_after({{C::Ir, 9'000'000}}, {}, "ir: 999_999"), "regressed");
  EXPECT_EQ(state_after({}, {{C::D1mr, 4400}}, "d1_miss_rate: 1.1%"), "unchanged");
  EXPECT_EQ(state_after({}, {{C::D1mr, 4401}}, "d1_miss_rate: 1.1%"), "regressed");
}

TEST(Limits, SeverityDecidesWhatABreachDoes) {
  const Counters doubled = {{C::Ir, 2'000'000}};
  EXPECT_EQ(state_after({}, doubled, "ir: {severity: warn}"), "warned");
  EXPECT_EQ(state_after({}, doubled, "ir: {severity: off}"), "unchanged");
  EXPECT_EQ(state_after({}, doubled, "ir: {severity: warn}, peak_heap: 1"), "regressed");
}

TEST(Limits, AllocationsGateOnlyWhereTheConfigSaysSo) {
  EXPECT_EQ(state_after({{C::allocations, 0}}, {{C::allocations, 1'000'000}}), "unchanged");
  EXPECT_EQ(state_after({}, {{C::allocations, 0}}, "allocations: 0"), "unchanged");
  EXPECT_EQ(state_after({}, {{C::allocations, 1}}, "allocations: 0"), "regressed");
}

TEST(Limits, OneThatCannotBeCheckedIsAnErrorAndNeverAGain) {
  const TestResult whole = measured("t");
  TestResult part = with_ir("t", 10);
  part.counters.erase(C::peak_heap);
  const auto cause = [](const TestResult& test, const TestResult* baseline, const char* limits) {
    const TestVerdict verdict = judge_test(&test, baseline, rule_for_t(limits));
    EXPECT_EQ(verdict.state == TestState::error, verdict.cause.has_value());
    EXPECT_EQ(std::ranges::count(verdict.comparisons, Status::improved, &MetricComparison::status),
              0);
    return cause_text(verdict);
  };
  using testing::HasSubstr;
  EXPECT_THAT(cause(part, nullptr, "peak_heap: 5"),
              HasSubstr("grindgate.yml:2: peak_heap has a limit"));
  EXPECT_THAT(cause(part, &whole, ""), HasSubstr("in the baseline but was not measured"));
  EXPECT_THAT(cause(whole, &part, ""), HasSubstr("the baseline has no peak_heap"));
  EXPECT_THAT(cause(with_ir("t", 0), &whole, ""), HasSubstr("no instructions"));
  EXPECT_EQ(cause(part, &part, ""), "");
}

TEST(Limits, AnUnsteadyTestIsJudgedOnItsBestRun) {
  const Results baseline = run_of({measured("t")});
  const auto with_runs = [](const std::vector<std::uint64_t>& runs) {
    Results results = run_of({with_ir("t", runs[0])});
    for (const auto ir : runs) results.tests[0].runs.push_back(with_ir("t", ir).counters);
    return results;
  };
  const Results cleared = with_runs({1'500'000, 900'000, 1'010'000});
  const Verdict verdict = judge(cleared, &baseline, budgets_of(""));
  EXPECT_EQ(verdict.tests.at(0).state, TestState::unchanged);
  EXPECT_THAT(notice_texts(verdict), testing::ElementsAre(testing::HasSubstr(
                                         "1 test is unsteady, and judged on the best run: t "
                                         "(instructions 900,000 to 1,500,000 in 3 runs)")));
  EXPECT_FALSE(over_budget(cleared.tests[0], &baseline, budgets_of("")));

  const Results slow = with_runs({1'500'000, 1'100'000});
  EXPECT_TRUE(over_budget(slow.tests[0], &baseline, budgets_of("")));
  EXPECT_EQ(change_text(judge(slow, &baseline, budgets_of("")).tests.at(0).comparisons.at(0)),
            "+10.0%");
}

}  // namespace
}  // namespace grindgate
