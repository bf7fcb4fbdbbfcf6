#include "judge/merge_base.h"

#include <gmock/gmock.h>

#include "judge/judge.h"
#include "report/findings_text.h"
#include "report/headline.h"
#include "sample_results.h"

namespace grindgate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Judges the tests a::1 and a::2. The verdict points into `base`.
Verdict against_base(const Results& base, const std::string& config = "") {
  static const Results results = run_of({measured("a::1"), measured("a::2")});
  const Budgets budgets = budgets_of(config);
  Verdict verdict = judge(results, &base, budgets);
  account_for_base(verdict, results, base, budgets);
  return verdict;
}

TEST(MergeBase, ATestThatWentWrongThereIsAnError) {
  for (const Outcome outcome :
       {Outcome::failed, Outcome::crashed, Outcome::timed_out, Outcome::refused}) {
    const Results base = run_of({measured("a::1"), ended("a::2", outcome)});
    const Verdict verdict = against_base(base);
    EXPECT_EQ(verdict.exit_code, ExitCode::not_measured);
    EXPECT_EQ(headline_of(verdict), "1 of 2 tests could not be measured or compared");
    EXPECT_THAT(cause_text(verdict.tests[0]),
                HasSubstr("a::2 could not be measured at the merge base"));
  }
}

TEST(MergeBase, ATargetThatWentWrongThereTakesAllItsTests) {
  const Results base = run_of({ended("a", Outcome::refused)});
  EXPECT_EQ(against_base(base).count(TestState::error), 2);
}

TEST(MergeBase, ItsProblemsAreTheVerdicts) {
  const Verdict verdict = against_base({.problems = {"no build"}});
  EXPECT_EQ(verdict.exit_code, ExitCode::not_measured);
  EXPECT_THAT(problem_texts(verdict), ElementsAre("at the merge base: no build"));
}

TEST(MergeBase, ANewTestPasses) {
  const Results base = run_of({measured("a::1")});
  const Verdict verdict = against_base(base);
  EXPECT_EQ(verdict.exit_code, ExitCode::passed);
  EXPECT_TRUE(verdict.notices.empty());
}

TEST(MergeBase, ASkippedTestOrOneThatNeedsNoComparisonPassesWithANotice) {
  const Results base = run_of({ended("a::1", Outcome::skipped), ended("a::2", Outcome::crashed)});
  const Verdict verdict = against_base(
      base,
      "budgets: [{tests: 'a::2', ir: off, peak_heap: {severity: warn}, d1_miss_rate: off, "
      "ll_miss_rate: {max_increase: none, max: 50%}}]");
  EXPECT_EQ(verdict.exit_code, ExitCode::passed);
  EXPECT_THAT(notice_texts(verdict), ElementsAre(HasSubstr("skipped or failed a::1 and a::2")));
}

}  // namespace
}  // namespace grindgate
