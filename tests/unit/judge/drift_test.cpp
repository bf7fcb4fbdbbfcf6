#include "judge/drift.h"

#include <gmock/gmock.h>

#include "judge/acceptance.h"
#include "judge/judge.h"
#include "report/comparison_text.h"
#include "report/findings_text.h"
#include "sample_results.h"

namespace grindgate {
namespace {

constexpr const char* drift_rule = "budgets: [{tests: '*', ir: {max_drift: 5%}}]";

// The test "t" with these counts at the commits "c0", "c1" and so on, and then a change.
struct DriftCase {
  DriftCase(const std::vector<std::uint64_t>& past, std::uint64_t now)
      : base(run_of({with_ir("t", past.back())})), results(run_of({with_ir("t", now)})) {
    history.tests.push_back({"t", results.conditions["t"]});
    for (std::uint32_t i = 0; i < past.size(); ++i) {
      history.commits.push_back({"c" + std::to_string(i), "Subject"});
      history.tests[0].points.push_back(
          {.commit = i, .counters = PackedCounters(with_ir("t", past[i]).counters)});
    }
  }

  Verdict judged(const std::string& config = drift_rule) const {
    const Budgets budgets = budgets_of(config);
    Verdict verdict = judge(results, &base, budgets);
    judge_drift(verdict, results, budgets, {history, "v*", true});
    return verdict;
  }

  Results base;
  Results results;
  History history;
};

TEST(Drift, SmallStepsFailOnceTheyPassTheLimit) {
  EXPECT_EQ(DriftCase({1'000'000, 1'019'000}, 1'038'361).judged().exit_code, ExitCode::passed);
  const DriftCase third({1'000'000, 1'019'000, 1'038'361}, 1'058'090);
  const Verdict verdict = third.judged();
  EXPECT_EQ(verdict.exit_code, ExitCode::over_budget);
  const MetricComparison& ir = verdict.tests[0].comparisons[0];
  EXPECT_EQ(limits_text(ir), "drift +5.81% over max_drift 5%");
  EXPECT_THAT(drift_lines(ir),
              testing::ElementsAre("it was 1,000,000 at c0, and since then:", "+1.90% c1 Subject",
                                   "+1.90% c2 Subject", "+1.90% this change"));
  EXPECT_EQ(ir.trend.size(), 3);
}

TEST(Drift, AChangeThatAddsNothingOnlyGetsANotice) {
  const DriftCase same({1'000'000, 1'080'000}, 1'080'100);
  const Verdict verdict = same.judged();
  EXPECT_EQ(verdict.exit_code, ExitCode::passed);
  EXPECT_TRUE(verdict.has_notice<HasDrifted>());
}

TEST(Drift, WithoutARuleOverTenPercentIsANotice) {
  EXPECT_FALSE(DriftCase({1'000'000, 1'090'000}, 1'095'000).judged("").has_notice<HasDrifted>());
  const DriftCase far({1'000'000, 1'100'000}, 1'110'000);
  EXPECT_EQ(far.judged("").exit_code, ExitCode::passed);
  EXPECT_THAT(notice_texts(far.judged("")), testing::ElementsAre(testing::HasSubstr("+11.0%")));
}

TEST(Drift, ANewToolchainNeitherAddsToItNorResetsIt) {
  DriftCase within({1'000'000, 1'030'000, 2'060'000}, 2'090'000);
  within.history.tests[0].points[2].conditions_changed = true;
  EXPECT_EQ(within.judged().exit_code, ExitCode::passed);
  DriftCase over({1'000'000, 1'040'000, 520'000}, 529'000);
  over.history.tests[0].points[2].conditions_changed = true;
  EXPECT_EQ(over.judged().exit_code, ExitCode::over_budget);
}

TEST(Drift, AToolchainThatHasNoRecordYetIsNoDrift) {
  DriftCase upgraded({1'000'000, 1'010'000}, 1'510'000);
  upgraded.base = run_of({with_ir("t", 1'500'000)});
  upgraded.history.tests[0].conditions.toolchain["compiler"] = "gcc 11";
  EXPECT_EQ(upgraded.judged().exit_code, ExitCode::passed);
}

TEST(Drift, AnUnrecordedMergeBaseCounts) {
  DriftCase gap({1'000'000}, 1'060'000);
  gap.history.commits.push_back({"c1", "Not recorded"});
  gap.base = run_of({with_ir("t", 1'045'000)});
  EXPECT_EQ(gap.judged().exit_code, ExitCode::over_budget);
  gap.history.commits[1].accepts = {{"c1", "t"}};
  EXPECT_EQ(gap.judged().exit_code, ExitCode::passed);
}

TEST(Drift, AnAcceptedCommitIsTheNewStart) {
  DriftCase accepted({1'000'000, 1'500'000}, 1'520'000);
  EXPECT_EQ(accepted.judged().exit_code, ExitCode::over_budget);
  accepted.history.commits[1].accepts = {{"c1", "other"}};
  EXPECT_EQ(accepted.judged().exit_code, ExitCode::over_budget);
  accepted.history.commits[1].accepts = {{"c1", "t"}};
  EXPECT_EQ(accepted.judged().exit_code, ExitCode::passed);
}

TEST(Drift, AnAcceptedCommitWithoutARecordGetsANotice) {
  DriftCase late({1'000'000, 1'500'000, 1'600'000}, 1'620'000);
  late.history.commits[1].accepts = {{"c1", "t"}};
  EXPECT_EQ(late.judged().exit_code, ExitCode::over_budget);
  EXPECT_FALSE(late.judged().has_notice<DriftIncomplete>());
  late.history.tests[0].points.erase(late.history.tests[0].points.begin() + 1);
  EXPECT_TRUE(late.judged().has_notice<DriftIncomplete>());
}

TEST(Drift, ATestWithoutARecordGetsANotice) {
  DriftCase unrecorded({1'000'000, 1'040'000}, 1'055'000);
  EXPECT_FALSE(unrecorded.judged().has_notice<DriftIncomplete>());
  unrecorded.history.tests.clear();
  EXPECT_TRUE(unrecorded.judged().has_notice<DriftIncomplete>());
}

TEST(Drift, LeavesAGainThatMustBeAccepted) {
  const DriftCase gain({1'000'000}, 500'000);
  const Budgets budgets = budgets_of("");
  Verdict verdict = judge(gain.results, &gain.base, budgets);
  fail_improved(verdict);
  judge_drift(verdict, gain.results, budgets, {gain.history, "v*"});
  EXPECT_EQ(verdict.exit_code, ExitCode::over_budget);
}

TEST(Drift, APeriodMustBeInDays) { EXPECT_ANY_THROW(budgets_of("drift_since: 3 months")); }

TEST(Trailer, AcceptsARiseAndADriftButNoCeiling) {
  const DriftCase risen({1'000'000}, 1'500'000);
  Verdict verdict = risen.judged();
  EXPECT_THAT(trailers_needed(verdict), testing::ElementsAre("t"));
  apply_trailers(verdict, risen.results, {{"abc", "typo"}}, "base");
  EXPECT_EQ(verdict.exit_code, ExitCode::over_budget);
  EXPECT_TRUE(verdict.has_notice<TrailerUnmatched>());
  apply_trailers(verdict, risen.results, {{"abc", "t"}}, "base");
  EXPECT_EQ(verdict.exit_code, ExitCode::passed);
  EXPECT_EQ(verdict.review.value_or(Review{}).accepted.at(0).comparisons[0].current, 1'500'000);

  verdict = risen.judged("budgets: [{tests: t, ir: 1.2M}]");
  apply_trailers(verdict, risen.results, {{"abc", "*"}}, "base");
  EXPECT_EQ(verdict.exit_code, ExitCode::over_budget);
}

}  // namespace
}  // namespace grindgate
