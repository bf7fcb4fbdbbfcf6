#include "judge/series.h"

#include <gmock/gmock.h>

#include "judge/acceptance.h"
#include "judge/judge.h"
#include "judge/review.h"
#include "model/series.h"
#include "report/findings_text.h"
#include "report/reports.h"
#include "report/series_text.h"
#include "sample_results.h"
#include "util/error.h"

namespace grindgate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* linear_rule = "budgets: [{tests: 'load*', ir: {growth: n}}]";

// "parse" costs 10,000 for each item, and "insert" 10 for each item and `pairs` for each pair.
TestResult load_at(std::uint64_t n, std::uint64_t pairs) {
  const std::uint64_t insert = 10 * n + pairs * n * n / 2;
  TestResult test = with_ir(with_size("load", n), 10'000 * n + insert);
  test.attribution.sites = {{.function = "insert", .file = "map.c", .line = 7},
                            {.function = "parse"}};
  test.attribution.sites[0].costs[Cost::ir] = insert;
  test.attribution.sites[1].costs[Cost::ir] = 10'000 * n;
  return test;
}

Results load_series(std::uint64_t pairs,
                    const std::vector<std::uint64_t>& sizes = {16, 32, 64, 128, 256}) {
  std::vector<TestResult> tests;
  tests.reserve(sizes.size());
  for (const std::uint64_t n : sizes) tests.push_back(load_at(n, pairs));
  return run_of(std::move(tests));
}

TEST(Series, ReadsTheUsualSpellingsOfAClass) {
  for (const char* text : {"n^2", "O(n²)", "o( N**2 )", "Quadratic", "n*n"})
    EXPECT_EQ(parse_growth(text), Growth::quadratic) << text;
  for (const char* text : {"n log n", "O(n log(n))", "nlogn", "n*log(n)"})
    EXPECT_EQ(parse_growth(text), Growth::linearithmic) << text;
  EXPECT_EQ(parse_growth("O(1)"), Growth::constant);
  EXPECT_EQ(parse_growth("linear"), Growth::linear);
  EXPECT_EQ(parse_growth("2^n"), std::nullopt);
}

TEST(Series, ReadsSizesFromTheConfig) {
  const auto sizes = [](const std::string& text) {
    return parse_config("targets: [{name: t, sizes: " + text + "}]", "grindgate.yml")
        .targets[0]
        .sizes;
  };
  EXPECT_THAT(sizes("{from: 16, to: 128}"), ElementsAre(16, 32, 64, 128));
  EXPECT_THAT(sizes("{from: 10, to: 50}"), ElementsAre(10, 20, 40, 50));
  EXPECT_THAT(sizes("[1k, 10]"), ElementsAre(10, 1000));
  for (const char* text : {"[100, 1,000]", "[0]", "[4, 4]", "[]", "{from: 8}", "[1.5]", "16"})
    EXPECT_THROW(sizes(text), Error) << text;
  EXPECT_THROW(parse_sizes("100,1,000"), Error);
  EXPECT_THROW(budgets_of("budgets: [{tests: a, d1_miss_rate: {growth: n}}]"), Error);
}

TEST(Series, APlaceholderMatchesAWholeNumber) {
  const auto found = match_size("t::*/{n}", "t::Utf8.Decode/128");
  EXPECT_EQ(found.value_or(SizedId{}).series, "t::Utf8.Decode/{n}");
  EXPECT_EQ(found.value_or(SizedId{}).number, 128);
  EXPECT_EQ(match_size("t::*{n}*", "t::Utf8 of 128 items").value_or(SizedId{}).number, 128);
  EXPECT_FALSE(match_size("t::a1{n}", "t::a128"));
  EXPECT_FALSE(match_size("t::*/{n}", "t::a/large"));
}

TEST(Series, ASmallSquareBreaksARuleWithoutABaseline) {
  const Results results = load_series(1);
  const Verdict verdict = judge(results, nullptr, budgets_of(linear_rule));
  EXPECT_EQ(verdict.exit_code, ExitCode::over_budget);
  ASSERT_EQ(verdict.series.size(), 1);
  EXPECT_EQ(summary_of(verdict.series[0]),
            "instructions: n² (limit n); insert grows as n²: 1% of the test at n=256, about 83% at "
            "n=100,000 (extrapolated)");
  EXPECT_THAT(junit_report(verdict), HasSubstr("name=\"load/n={n}\""));
  EXPECT_THAT(markdown_report(verdict), HasSubstr("map.c:7"));
  EXPECT_THAT(summary_report(verdict), HasSubstr("Grows too fast: insert"));
}

TEST(Series, WithoutARuleTheBaselineIsTheLimit) {
  const Results linear = load_series(0);
  const Results square = load_series(1);
  const Verdict verdict = judge(square, &linear, budgets_of(""));
  EXPECT_EQ(verdict.count(TestState::unchanged), 5);
  EXPECT_EQ(verdict.exit_code, ExitCode::over_budget);
  EXPECT_THAT(summary_of(verdict.series.at(0)), HasSubstr("insert grows as n² (was n)"));
  EXPECT_TRUE(accepting_helps(verdict));
  EXPECT_EQ(tests_of_changed_series(square, linear, budgets_of("")).size(), 5);

  EXPECT_EQ(judge(square, &square, budgets_of("")).exit_code, ExitCode::passed);
  EXPECT_TRUE(tests_of_changed_series(square, square, budgets_of("")).empty());
  for (const char* limit : {"off", "{growth: none}", "{growth: n^2}", "{severity: warn}"}) {
    const Budgets budgets = budgets_of(std::string("budgets: [{tests: '*', ir: ") + limit + "}]");
    EXPECT_EQ(judge(square, &linear, budgets).exit_code, ExitCode::passed) << limit;
  }
}

TEST(Series, ASquareThatTheBaselineDoesNotListIsNotNew) {
  const Results results = load_series(1);
  Results baseline = results;
  for (TestResult& entry : baseline.tests) {
    entry.attribution.cutoff = entry.attribution.sites[0].costs;
    entry.attribution.sites.erase(entry.attribution.sites.begin());
  }
  const Verdict verdict = judge(results, &baseline, budgets_of(""));
  EXPECT_EQ(verdict.series.at(0).state, TestState::unchanged);
}

TEST(Series, LargerSizesAloneAreNoRegression) {
  const Results small = load_series(1, {1, 2, 4, 8, 16});
  const Results large = load_series(1, {2, 4, 8, 16, 64, 256, 1024, 4096});
  EXPECT_EQ(judge(large, &small, budgets_of("")).exit_code, ExitCode::passed);
}

TEST(Series, ARuleThatCannotBeCheckedIsBadInput) {
  Results few = load_series(1, {16, 32, 64});
  EXPECT_EQ(judge(few, nullptr, budgets_of(linear_rule)).exit_code, ExitCode::bad_input);
  EXPECT_EQ(judge(few, nullptr, budgets_of("")).exit_code, ExitCode::passed);
  few.selections[0].filters = {"load/n=??"};
  EXPECT_EQ(judge(few, nullptr, budgets_of(linear_rule)).exit_code, ExitCode::passed);

  const Results plain = run_of({measured("load")});
  EXPECT_THAT(problem_texts(judge(plain, nullptr, budgets_of(linear_rule))),
              ElementsAre(HasSubstr("matches no whole series")));
  const Results whole = load_series(0);
  const Budgets of_bytes = budgets_of("budgets: [{tests: '*', allocated_bytes: {growth: n}}]");
  EXPECT_THAT(problem_texts(judge(whole, nullptr, of_bytes)),
              ElementsAre(HasSubstr("allocated_bytes has a limit but was not measured")));
}

TEST(Series, NoPatternOfARuleIsPassedOver) {
  std::vector<TestResult> tests = {measured("other")};
  for (const int rows : {16, 32, 64, 128}) {
    for (const int columns : {2, 4, 8, 16})
      tests.push_back(measured(fmt::format("t::f/{}/{}", rows, columns)));
  }
  const Results results = run_of(std::move(tests));
  const auto problems = [&](const std::string& patterns) {
    const Budgets budgets = budgets_of("budgets: [{tests: [" + patterns + "], ir: {growth: n}}]");
    return problem_texts(judge(results, nullptr, budgets));
  };
  EXPECT_THAT(problems("'t::f/{n}/*'"), ElementsAre());
  EXPECT_THAT(problems("'t::f/{n}/*', other"), ElementsAre(HasSubstr("\"other\" matches no")));
  EXPECT_THAT(problems("'t::f/{n}/*', 't::f/*/{n}'"), ElementsAre(HasSubstr("a second series")));
}

TEST(Series, SizesThatCannotDecideWarnWithBetterOnes) {
  const Results results = load_series(0, {100, 110, 120, 130});
  const Verdict verdict = judge(results, nullptr, budgets_of(linear_rule));
  EXPECT_EQ(verdict.exit_code, ExitCode::passed);
  EXPECT_EQ(verdict.series.at(0).state, TestState::warned);
  EXPECT_THAT(advice_for(verdict.series[0]), HasSubstr("[100, 200, 400, 800, 1600]"));
}

TEST(Series, NumberedCasesTakeTheirSizesFromTheirParameters) {
  const Budgets budgets = budgets_of("budgets: [{tests: 't::*/{n}', ir: {growth: n}}]");
  Results results = run_of({case_at(0, "128", 16'384'000), case_at(1, "16", 256'000),
                            case_at(2, "32", 1'024'000), case_at(3, "64", 4'096'000)});
  const Verdict verdict = judge(results, nullptr, budgets);
  EXPECT_THAT(verdict.series.at(0).sizes, ElementsAre(16, 32, 64, 128));
  EXPECT_EQ(verdict.exit_code, ExitCode::over_budget);
  const Results filtered = run_of({results.tests.begin() + 1, results.tests.end()});
  EXPECT_EQ(find_series(filtered, budgets).at(0).members.at(0).size, 16);
  results.tests[0].parameter = "(128, true)";
  EXPECT_THAT(problem_texts(judge(results, nullptr, budgets)),
              ElementsAre(HasSubstr("its ids only count the cases")));
}

TEST(Series, TheReviewShowsAnAcceptedClassAndALoosenedRule) {
  const Results linear = load_series(0);
  const Results square = load_series(1);
  const Config none = parse_config("", "grindgate.yml");
  const Config ruled = parse_config(linear_rule, "grindgate.yml");
  const Verdict verdict = judge(square, &square, none.budgets);
  EXPECT_THAT(edit_texts(review_edits(square, verdict, {none, &linear}, {none, &square}, {})),
              ElementsAre("ir may now grow as n², where the limit was n, for load/n={n}"));
  EXPECT_THAT(edit_texts(review_edits(square, verdict, {ruled, &square}, {none, &square}, {})),
              testing::Contains("ir: growth goes from n to none for load/n={n}"));
}

TEST(Series, ATrailerAcceptsAClassButLiftsNoRule) {
  const Results linear = load_series(0);
  const Results square = load_series(1);
  for (const char* config : {"", linear_rule}) {
    Verdict verdict = judge(square, &linear, budgets_of(config));
    apply_trailers(verdict, square, {{"abc", "load/n={n}"}}, "base");
    EXPECT_EQ(verdict.exit_code, *config == '\0' ? ExitCode::passed : ExitCode::over_budget);
  }
}

}  // namespace
}  // namespace grindgate
