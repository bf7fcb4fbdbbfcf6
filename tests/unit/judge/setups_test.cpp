#include <fmt/format.h>
#include <gmock/gmock.h>

#include "judge/judge.h"
#include "report/findings_text.h"
#include "report/headline.h"
#include "sample_results.h"

namespace grindgate {
namespace {

const char* const failing_setups = "budgets: [{tests: '*::(set-up)', ir: {severity: fail}}]";

Results with_setup(TestResult setup) {
  Results results = run_of({measured("t::A")});
  setup.id = setup_id("t");
  results.setups = {std::move(setup)};
  return results;
}

Results with_setup(std::uint64_t ir) { return with_setup(with_ir("", ir)); }

// The exit code, the headline and the notices.
std::string report_of(const Results& results, const Results& baseline,
                      const std::string& config = "") {
  const Verdict verdict = judge(results, &baseline, budgets_of(config));
  std::string text =
      fmt::format("{}: {}", static_cast<int>(verdict.exit_code), headline_of(verdict));
  for (const std::string& notice : notice_texts(verdict)) text += " | " + notice;
  return text;
}

TEST(Setups, GrowthWarnsUnlessARuleThatNamesThemAsksToFail) {
  const auto* warned = "0: 1 test is within budget; 1 set-up is over a limit that only warns";
  EXPECT_EQ(report_of(with_setup(1'400'000), with_setup(1'000'000)), "0: 1 test is within budget");
  EXPECT_EQ(report_of(with_setup(10'000'000), with_setup(1'000'000)), warned);
  EXPECT_EQ(report_of(with_setup(10'000'000), with_setup(1'000'000),
                      "budgets: [{tests: ['*', 't::*'], ir: {max: 2M, severity: fail}}]"),
            warned);
  EXPECT_EQ(report_of(with_setup(10'000'000), with_setup(1'000'000), failing_setups),
            "1: 1 set-up is over budget");
}

TEST(Setups, ABaselineWithoutThemStaysSilent) {
  const Results results = with_setup(10'000'000);
  const Results old = run_of({measured("t::A")});
  EXPECT_EQ(report_of(results, old), "0: 1 test is within budget");
  EXPECT_FALSE(accepting_helps(judge(results, &old, budgets_of(""))));
}

TEST(Setups, OneThatWasNotMeasuredIsANoticeUnlessARuleAsksToFail) {
  const Results failed = with_setup(TestResult{.cause = "it crashed"});
  EXPECT_EQ(report_of(failed, with_setup(1), "on_missing: fail"),
            "0: 1 test is within budget | t::(set-up) is not checked: it crashed");
  EXPECT_EQ(report_of(failed, with_setup(1), failing_setups),
            "3: The run is incomplete; 1 set-up is not checked");
  EXPECT_THAT(report_of(run_of({measured("t::A")}), with_setup(1)),
              testing::EndsWith("is not checked: it is in the baseline but not in the results"));
}

}  // namespace
}  // namespace grindgate
