#include <fmt/format.h>
#include <gmock/gmock.h>

#include "judge/judge.h"
#include "judge/merge_base.h"
#include "report/findings_text.h"
#include "report/headline.h"
#include "sample_results.h"

namespace grindgate {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Such as "regressed t::New<t::Old, unchanged t::B". The entry is named if it has another id.
std::string states_of(const Results& results, const Results& baseline,
                      const std::string& config = "") {
  std::string text;
  for (const TestVerdict& test : judge(results, &baseline, budgets_of(config)).tests) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name_in(test_state_names, test.state),
                        test.id);
    if (test.matched_by != MatchedBy::id) text += '<' + test.baseline->id;
  }
  for (auto at = text.find("t::Sizes/Sort.Runs"); at != text.npos;
       at = text.find("t::Sizes/Sort.Runs"))
    text.erase(at, std::string_view("t::Sizes/Sort.Runs").size());
  return text;
}

std::vector<std::string> notices_for(const Results& results, const Results& baseline) {
  return notice_texts(judge(results, &baseline, budgets_of("")));
}

Results two_sizes() { return run_of({case_at(0, "10", 100'000), case_at(1, "100", 1'000'000)}); }

TEST(Parameters, AValueAddedAtTheFrontHidesNoRegression) {
  const Results now =
      run_of({case_at(0, "1", 50'000), case_at(1, "10", 500'000), case_at(2, "100", 5'000'000)});
  EXPECT_EQ(states_of(now, two_sizes()), "regressed /1</0, regressed /2</1, new /0");
  EXPECT_THAT(notices_for(now, two_sizes()), IsEmpty());
  const Results baseline = two_sizes();
  EXPECT_TRUE(over_budget(now.tests[1], &baseline, budgets_of("")));
  EXPECT_FALSE(over_budget(case_at(0, "100", 1'000'000), &baseline, budgets_of("")));
}

TEST(Parameters, ADroppedOrReplacedValueIsMissingAndNoRegression) {
  EXPECT_EQ(states_of(run_of({case_at(0, "100", 1'000'000)}), two_sizes()),
            "missing /0, unchanged /0</1");
  EXPECT_EQ(
      states_of(run_of({case_at(0, "10", 100'000), case_at(1, "500", 5'000'000)}), two_sizes()),
      "new /1, missing /1, unchanged /0");
}

TEST(Parameters, AFilteredRunFindsItsEntryAndMissesNone) {
  Results now = run_of({case_at(0, "100", 1'000'000)});
  now.selections = {{.filters = {now.tests[0].id}}};
  EXPECT_EQ(states_of(now, two_sizes()), "unchanged /0</1");
  now.tests[0].parameter = "7";
  EXPECT_EQ(states_of(now, two_sizes()), "new /0");
}

TEST(Parameters, ThatAllChangeOrRepeatFallBackToTheIndex) {
  EXPECT_EQ(
      states_of(run_of({case_at(0, "/b/x", 100'000), case_at(1, "/b/y", 2'000'000)}), two_sizes()),
      "regressed /1, unchanged /0");
  EXPECT_EQ(
      states_of(run_of({case_at(0, "100", 100'000), case_at(1, "100", 1'000'000)}), two_sizes()),
      "unchanged /0, unchanged /1");
}

TEST(Parameters, ThatTheBaselineLacksGiveANoticeIfTheNumberOfCasesChanged) {
  const Results old = run_of({case_at(0, "", 100'000), case_at(1, "", 1'000'000)});
  EXPECT_THAT(notices_for(two_sizes(), old), IsEmpty());
  EXPECT_THAT(notices_for(run_of({case_at(0, "100", 1'000'000)}), old),
              ElementsAre(HasSubstr("number of cases changed in t::Sizes/Sort.Runs/#")));
}

TEST(Parameters, TypedCasesAreMatchedByTheirType) {
  const auto typed = [](const std::string& id, const std::string& type, std::uint64_t ir) {
    TestResult test = with_ir(id, ir);
    test.parameter = type;
    return test;
  };
  EXPECT_EQ(states_of(run_of({typed("t::S/0.A", "char", 1), typed("t::S/1.A", "int", 900'000)}),
                      run_of({typed("t::S/0.A", "int", 900'000)})),
            "new t::S/0.A, unchanged t::S/1.A<t::S/0.A");
}

TEST(Parameters, ACaseThatFailedAtTheMergeBaseIsAnErrorAtItsNewIndex) {
  Results base = two_sizes();
  base.tests[0] = {.id = base.tests[0].id, .outcome = Outcome::failed, .parameter = "10"};
  const Results now = run_of({case_at(0, "100", 1'000'000), case_at(1, "10", 100'000)});
  Verdict verdict = judge(now, &base, budgets_of(""));
  account_for_base(verdict, now, base, budgets_of(""));
  EXPECT_EQ(verdict.count(TestState::error), 1U);
  EXPECT_EQ(verdict.tests[0].id, "t::Sizes/Sort.Runs/1");
}

TestResult parser_test(const std::string& id, std::uint64_t ir = 1'000'000) {
  return running(id, ir, {"csv::parse", "csv::split", "(framework and libraries)"});
}

TEST(Renames, ATestWithAProfileOfItsOwnIsJudgedUnderAnyName) {
  const TestResult other = running("t::B", 1'000'000, {"csv::split", "csv::join"});
  const Results now = run_of({parser_test("t::Reads", 28'000'000), other});
  const Results old = run_of({parser_test("t::Parse"), other});
  EXPECT_EQ(states_of(now, old), "regressed t::Reads<t::Parse, unchanged t::B");
  EXPECT_THAT(notices_for(now, old), ElementsAre(HasSubstr("probably renamed")));
}

TEST(Renames, ARegressionMayAddAFunctionThatDwarfsTheOthers) {
  TestResult slow = parser_test("t::Reads");
  slow.counters[Counter::Ir] = 50'000'000;
  slow.attribution.sites.emplace_back(Site{.function = "csv::validate"}).costs[Cost::ir] =
      49'000'000;
  EXPECT_EQ(states_of(run_of({slow}), run_of({parser_test("t::Parse")})),
            "regressed t::Reads<t::Parse");
}

TEST(Renames, AProfileThatOtherTestsShareNeedsASimilarName) {
  const Results old = run_of({parser_test("t::Csv.Small"), parser_test("t::Csv.Quoted")});
  const auto with = [](const std::string& id) {
    return run_of({parser_test(id, 9'000'000), parser_test("t::Csv.Quoted")});
  };
  EXPECT_EQ(states_of(with("t::Csv.SmallFile"), old),
            "regressed t::Csv.SmallFile<t::Csv.Small, unchanged t::Csv.Quoted");
  EXPECT_EQ(states_of(with("t::Table.Small"), old),
            "regressed t::Table.Small<t::Csv.Small, unchanged t::Csv.Quoted");
  EXPECT_EQ(states_of(with("t::Csv.Huge"), old),
            "new t::Csv.Huge, missing t::Csv.Small, unchanged t::Csv.Quoted");
  EXPECT_THAT(notices_for(with("t::Csv.Huge"), old),
              ElementsAre(AllOf(HasSubstr("may be t::Csv.Small renamed"), HasSubstr("(+800.0%)"))));
}

TEST(Renames, AProfileThatSeveralNewTestsShareProvesNothing) {
  EXPECT_EQ(
      states_of(run_of({parser_test("t::Huge", 9'000'000), parser_test("t::Wide", 8'000'000)}),
                run_of({parser_test("t::Parse")})),
      "new t::Huge, new t::Wide, missing t::Parse");
}

TEST(Renames, ALargeProfileIsRecognisedByTheCostsThatDidNotChange) {
  const auto large = [](const std::string& id, std::uint64_t each, std::uint64_t extra) {
    std::vector<std::string> functions(20);
    for (std::size_t i = 0; i < functions.size(); ++i) functions[i] = std::to_string(i);
    TestResult test = running(id, 20 * each, functions);
    test.attribution.cutoff[Cost::ir] = 100;
    test.attribution.sites[0].costs[Cost::ir] += extra;
    test.counters[Counter::Ir] += extra;
    return test;
  };
  const Results old = run_of({large("t::Parse", 50'000, 0)});
  EXPECT_EQ(states_of(run_of({large("t::Reads", 50'000, 9'000'000)}), old),
            "regressed t::Reads<t::Parse");
  EXPECT_EQ(states_of(run_of({large("t::Huge", 500'000, 0)}), old),
            "new t::Huge, missing t::Parse");
}

TEST(Renames, OtherFunctionsAndFrameworkCodeAreNoEvidence) {
  const auto trivial = [](const std::string& id, std::uint64_t ir) {
    return running(id, ir, {"(framework and libraries)", "(test body)", "main"});
  };
  EXPECT_EQ(states_of(run_of({trivial("t::Sum", 9'000'000)}), run_of({trivial("t::Parse", 1000)})),
            "new t::Sum, missing t::Parse");
  EXPECT_EQ(states_of(run_of({running("t::Parses", 9'000'000, {"json::parse"})}),
                      run_of({parser_test("t::Parse")})),
            "new t::Parses, missing t::Parse");
}

TEST(Renames, ACaseThatKeepsItsNameIsFollowedToAnotherProgram) {
  EXPECT_EQ(states_of(run_of({with_ir("u::A", 2'000'000), parser_test("u::B")}),
                      run_of({measured("t::A"), parser_test("t::B")})),
            "regressed u::A<t::A, unchanged u::B<t::B");
  Results now = run_of({measured("u::A"), parser_test("u::B", 2'000'000)});
  const Results old = run_of({measured("u::A"), parser_test("t::B")});
  EXPECT_EQ(states_of(now, old), "regressed u::B<t::B, unchanged u::A");
  now.selections[0].some_targets = true;
  EXPECT_EQ(states_of(now, old), "new u::B, missing t::B, unchanged u::A") << "t may still have B";
}

TEST(Renames, AProgramThatWasNotRunIsOnlyReplacedByOneWithItsCases) {
  const Results old = run_of({measured("t::A"), measured("t::B"), measured("t::Smoke")});
  Results now = run_of({with_ir("u::Smoke", 9'000'000)});
  now.selections[0].some_targets = true;
  EXPECT_EQ(states_of(now, old), "new u::Smoke, missing t::A, missing t::B, missing t::Smoke");
  Results filtered = now;
  filtered.selections[0].filters = {"t::Smoke", "u::Smoke"};
  EXPECT_EQ(states_of(filtered, old), "regressed u::Smoke<t::Smoke");
  now.tests.insert(now.tests.begin(), measured("u::A"));
  EXPECT_EQ(states_of(now, old), "regressed u::Smoke<t::Smoke, missing t::B, unchanged u::A<t::A");
}

TEST(Renames, CasesOfARenamedGroupKeepToTheirParameters) {
  const auto sorting = [](const std::string& id, const std::string& parameter, std::uint64_t ir) {
    TestResult test = running(id, ir, {"sort"});
    test.parameter = parameter;
    return test;
  };
  EXPECT_EQ(
      states_of(
          run_of({sorting("t::B.Y/0", "10", 1'000'000), sorting("t::B.Y/1", "100", 10'000'000)}),
          run_of({sorting("t::A.X/0", "10", 100'000), sorting("t::A.X/1", "100", 1'000'000)})),
      "regressed t::B.Y/0<t::A.X/0, regressed t::B.Y/1<t::A.X/1");
}

TEST(Renames, DoNotSatisfyOnMissingFail) {
  EXPECT_EQ(states_of(run_of({parser_test("t::Reads")}), run_of({parser_test("t::Parse")}),
                      "on_missing: fail"),
            "missing t::Parse, unchanged t::Reads<t::Parse");
}

TEST(Renames, ARunThatSharesNoTestSaysThatNothingWasCompared) {
  const Results now = run_of({measured("u::X"), measured("u::Y")});
  const Results old = run_of({measured("t::A")});
  EXPECT_EQ(headline_of(judge(now, &old, budgets_of(""))),
            "Nothing was compared: 2 tests are new, and 1 of the baseline is missing");
  EXPECT_THAT(notices_for(now, old), ElementsAre(HasSubstr("--rename OLD NEW")));
}

}  // namespace
}  // namespace grindgate
