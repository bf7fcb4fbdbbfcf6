#include "judge/judge.h"

#include <gmock/gmock.h>

#include "report/findings_text.h"
#include "report/headline.h"
#include "sample_results.h"
#include "store/json.h"

namespace grindgate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The exit code and the headline.
std::string outcome_of(const Results& results, const Results& baseline,
                       const std::string& config = "", const std::vector<std::string>& only = {}) {
  const Verdict verdict = judge(results, &baseline, budgets_of(config), only);
  return fmt::format("{}: {}", static_cast<int>(verdict.exit_code), headline_of(verdict));
}

Results two_tests() { return run_of({measured("a::1"), measured("a::2")}); }

TEST(Judge, AResultComparedWithItselfShowsNothing) {
  std::string strictest = "budgets:\n- tests: '*'\n";
  for (const Metric& metric : metrics()) {
    strictest += fmt::format("  {}: {{max_increase: 0, noise_floor: none}}\n", metric.key);
  }
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Results results = RandomData(seed).run(5);
    const Results baseline = results_from_json(baseline_to_json(results), "b.json");
    const Verdict verdict = judge(results, &baseline, budgets_of(strictest));
    EXPECT_EQ(headline_of(verdict), "All 5 tests are within budget") << "seed " << seed;
    EXPECT_EQ(notice_texts(verdict).size() + verdict.common_causes.size(), 0U);
    for (const TestVerdict& test : verdict.tests) EXPECT_EQ(test.instructions.culprits.size(), 0U);
  }
}

TEST(Judge, ATestThatWentWrongIsExit3AndBeatsARegression) {
  for (const auto outcome :
       {Outcome::failed, Outcome::crashed, Outcome::timed_out, Outcome::refused}) {
    EXPECT_EQ(outcome_of(run_of({ended("a::1", outcome), with_ir("a::2", 2'000'000)}), two_tests()),
              "3: 1 of 2 tests could not be measured or compared; 1 of 2 tests is over budget");
  }
}

TEST(Judge, NothingMeasuredNeverPasses) {
  const std::string nothing = "3: Nothing was measured";
  EXPECT_EQ(outcome_of(run_of({}), two_tests()), nothing);
  EXPECT_EQ(outcome_of(run_of({ended("a::1", Outcome::skipped)}), two_tests()), nothing);
  EXPECT_EQ(outcome_of(two_tests(), two_tests(), "", {"typo"}), nothing);

  Results results = two_tests();
  results.problems = {"b does not exist"};
  EXPECT_EQ(outcome_of(results, two_tests()), "3: The run is incomplete");
  results = run_of({measured("a::1"), ended("b", Outcome::crashed)});
  EXPECT_THAT(outcome_of(results, two_tests(), "", {"*::1"}), testing::StartsWith("3: "));

  Results empty_shard = run_of({});
  empty_shard.shard = Shard{2, 3};
  EXPECT_EQ(outcome_of(empty_shard, two_tests()), "0: This shard has no test to measure");
}

TEST(Judge, ANewTestPassesOnItsCeilingsAndTheHeadlineSaysSo) {
  const Results one = run_of({measured("a::1")});
  EXPECT_EQ(outcome_of(two_tests(), one), "0: All 2 tests are within budget; 1 new");
  EXPECT_EQ(outcome_of(two_tests(), one, "budgets: [{tests: 'a::2', ir: 5}]"),
            "1: 1 of 2 tests is over budget");
  EXPECT_EQ(outcome_of(two_tests(), Results{}),
            "0: All 2 tests are within budget, but none has a baseline");
}

TEST(Judge, ABaselineTestThatIsGoneOrSkippedWarnsOrFails) {
  for (const Results& results :
       {run_of({measured("a::1")}), run_of({measured("a::1"), ended("a::2", Outcome::skipped)})}) {
    EXPECT_EQ(outcome_of(results, two_tests()), "0: 1 test is within budget; 1 missing");
    EXPECT_EQ(outcome_of(results, two_tests(), "on_missing: fail"),
              "1: 1 baseline test is missing");
    EXPECT_EQ(outcome_of(results, two_tests(), "on_missing: fail", {"a::1"}),
              "0: 1 test is within budget");
  }
}

TEST(Judge, OtherSettingsAreNotComparableButAnotherToolchainIs) {
  const Results baseline = two_tests();
  Results results = run_of({with_ir("a::1", 10), with_ir("a::2", 10)});
  results.conditions["a"].toolchain["compiler"] = "clang 14";
  Verdict verdict = judge(results, &baseline, budgets_of(""));
  EXPECT_EQ(verdict.count(TestState::improved), 2U);
  EXPECT_THAT(notice_texts(verdict),
              ElementsAre(HasSubstr("compiler was \"gcc 12\" and is now \"clang 14\"")));

  results.conditions["a"].settings["LL"] = "4 MiB";
  verdict = judge(results, &baseline, budgets_of(""));
  EXPECT_EQ(verdict.exit_code, ExitCode::not_measured);
  EXPECT_EQ(verdict.count(TestState::error), 2U);
  EXPECT_THAT(problem_texts(verdict),
              ElementsAre(HasSubstr("LL was \"8 MiB\" and is now \"4 MiB\"")));

  results.conditions.clear();
  EXPECT_THAT(notice_texts(judge(results, &baseline, budgets_of(""))),
              ElementsAre(HasSubstr("results do not say under which settings a was measured")));
}

TEST(Judge, APatternThatMatchesNoTestOfAWholeRunIsExit2) {
  const auto problems = [](const std::string& pattern, std::vector<Selection> selections) {
    Results results = run_of({measured("a::Csv.Big"), measured("b::1")});
    results.selections = std::move(selections);
    const Verdict verdict =
        judge(results, nullptr, budgets_of("budgets: [{tests: '" + pattern + "', ir: 2M}]"));
    EXPECT_EQ(verdict.exit_code, verdict.problems.empty() ? ExitCode::passed : ExitCode::bad_input);
    return problem_texts(verdict);
  };
  EXPECT_THAT(problems("Csv.*", {{}}), ElementsAre("grindgate.yml:1: the pattern \"Csv.*\" matches "
                                                   "no test; did you mean \"*::Csv.*\"?"));
  EXPECT_EQ(problems("a::Typo", {{.filters = {"a::*"}}}).size(), 0U);

  const Selection only_a{.excluded = {"b", "b::*"}};
  const Selection only_b{.excluded = {"a", "a::*"}};
  EXPECT_EQ(problems("a::Typo", {only_a}).size(), 1U);
  EXPECT_EQ(problems("b::Typo", {only_a}).size(), 0U);
  EXPECT_EQ(problems("*::Typo*", {only_a}).size(), 0U);
  EXPECT_EQ(problems("*::Typo*", {only_a, only_b}).size(), 1U);
}

TEST(Judge, AcceptingHelpsUnlessNothingChangedOrOnlyACeilingIsExceeded) {
  const Results baseline = two_tests();
  const Results slower = run_of({measured("a::1"), with_ir("a::2", 2'000'000)});
  EXPECT_FALSE(accepting_helps(judge(baseline, &baseline, budgets_of(""))));
  EXPECT_TRUE(accepting_helps(judge(baseline, nullptr, budgets_of(""))));
  EXPECT_TRUE(accepting_helps(judge(slower, &baseline, budgets_of(""))));
  EXPECT_FALSE(
      accepting_helps(judge(slower, &baseline, budgets_of("budgets: [{tests: '*', ir: 1M}]"))));
}

TEST(Judge, TheWorstRegressionComesFirst) {
  const Results baseline = run_of({measured("a"), measured("b"), measured("c")});
  const Results results = run_of({measured("a"), with_ir("b", 1'100'000), with_ir("c", 3'000'000)});
  std::string order;
  for (const auto& test : judge(results, &baseline, budgets_of("")).tests) order += test.id;
  EXPECT_EQ(order, "cba");
}

TestResult with_runs(const std::vector<std::uint64_t>& instructions) {
  TestResult test = with_ir("a::1", instructions.front());
  for (const std::uint64_t ir : instructions) test.runs.push_back(with_ir("", ir).counters);
  return test;
}

TEST(Judge, ARunFarBelowTheBaselineIsNoEvidenceOfAPass) {
  const Results baseline = run_of({measured("a::1")});
  const Results cached = run_of({with_runs({9'000'000, 20'000, 20'000})});
  const Verdict verdict = judge(cached, &baseline, budgets_of(""));
  EXPECT_EQ(verdict.exit_code, ExitCode::over_budget);
  EXPECT_EQ(verdict.tests[0].comparisons[0].current, 9'000'000);
  EXPECT_THAT(notice_texts(verdict), ElementsAre(HasSubstr("had runs far below the baseline")));
  EXPECT_TRUE(took_cheaper_path(with_ir("a::1", 20'000), &baseline));
  EXPECT_FALSE(took_cheaper_path(with_ir("a::1", 900'000), &baseline));

  EXPECT_EQ(outcome_of(run_of({with_runs({1'100'000, 900'000})}), baseline),
            "0: 1 test is within budget");
  EXPECT_EQ(outcome_of(run_of({with_runs({20'000, 30'000})}), baseline),
            "0: 1 test is within budget; 1 improved");
}

Results with_memory(std::uint64_t heap, std::optional<std::uint64_t> untracked) {
  TestResult test = measured("a", {{Counter::peak_heap, heap}});
  if (untracked) test.counters[Counter::untracked_bytes] = *untracked;
  return run_of({test});
}

TEST(Judge, HeapThatMovedOutOfMassifsSightIsNoImprovement) {
  const Results moved = with_memory(0, 8 << 20);
  const Results baseline = with_memory(8 << 20, 0);
  const Verdict verdict = judge(moved, &baseline, budgets_of(""));
  EXPECT_EQ(headline_of(verdict), "Passed, with warnings on 1 of 1 test");
  EXPECT_EQ(verdict.tests[0].comparisons[1].status, Status::unchanged);
  EXPECT_EQ(outcome_of(moved, with_memory(8 << 20, {})), "0: 1 test is within budget");
  EXPECT_EQ(outcome_of(with_memory(0, 4096), baseline), "0: 1 test is within budget; 1 improved");
  EXPECT_THAT(outcome_of(moved, with_memory(8 << 20, {}),
                         "budgets: [{tests: a, untracked_bytes: {severity: fail}}]"),
              testing::StartsWith("3: "));
}

TEST(Judge, WhatTheConfigLeavesOutIsMissingUnlessItRegressed) {
  Results base = two_tests();
  base.left_out = {{"a::1", {Tool::callgrind}}, {"a::Slow", {}, true}};
  EXPECT_EQ(outcome_of(two_tests(), base), "0: All 2 tests are within budget; 2 missing");
  EXPECT_EQ(outcome_of(two_tests(), base, "on_missing: fail"), "1: 2 baseline tests are missing");
  EXPECT_EQ(
      outcome_of(run_of({measured("a::1", {{Counter::peak_heap, 900'000}}), measured("a::2")}),
                 base),
      "1: 1 of 3 tests is over budget");
  const Results results = two_tests();
  EXPECT_EQ(
      cause_text(judge(results, &base, budgets_of("")).tests[0]),
      "the merge base's config measures it with callgrind, and this change's config does not");
}

TEST(Judge, AToolchainKeyThatTheBaselineLacksIsNoDifference) {
  Results results = two_tests();
  results.conditions["a"].toolchain["flags"] = "-O0";
  Results baseline = two_tests();
  EXPECT_EQ(outcome_of(results, baseline), "0: All 2 tests are within budget");
  baseline.conditions["a"].toolchain["flags"] = "-O2";
  EXPECT_THAT(outcome_of(results, baseline),
              testing::EndsWith("the toolchain differs from the baseline's"));
}

TEST(Judge, TheContextIsMentionedOnlyWhereATestMoved) {
  const auto on_cores = [](const std::string& cores, std::uint64_t ir) {
    Results results = run_of({with_ir("a::1", ir), measured("b::1")});
    results.conditions["a"].context["cores"] = cores;
    results.conditions["b"].context["path"] = cores;
    return results;
  };
  const Results baseline = on_cores("2", 1'000'000);
  EXPECT_THAT(notice_texts(judge(on_cores("8", 1'000'000), &baseline, budgets_of(""))),
              testing::IsEmpty());
  EXPECT_THAT(notice_texts(judge(on_cores("8", 2'000'000), &baseline, budgets_of(""))),
              ElementsAre(testing::EndsWith(": cores was \"2\" and is now \"8\".")));
}

TEST(Judge, AWildcardPatternThatNoGateIsKnownToMatchGivesANotice) {
  Results results = two_tests();
  results.selections = {{.excluded = {"b", "b::*"}}};
  const Results baseline = run_of({measured("a::1"), measured("a::2"), measured("b::Other")});
  const auto notices = [&](const std::string& pattern) {
    return notice_texts(
        judge(results, &baseline, budgets_of("budgets: [{tests: '" + pattern + "', ir: 2M}]")));
  };
  EXPECT_THAT(notices("*::Typo"), ElementsAre(HasSubstr("\"*::Typo\" matches no test")));
  EXPECT_THAT(notices("*::Other"), testing::IsEmpty());
  EXPECT_THAT(notices("b::New"), testing::IsEmpty());
}

}  // namespace
}  // namespace grindgate
