#include "judge/blame.h"

#include <gmock/gmock.h>

#include "judge/judge.h"
#include "sample_results.h"
#include "store/json.h"

namespace grindgate {
namespace {

// Its instructions are those of its sites and its cut-off.
TestResult with_sites(const std::map<std::string, std::uint64_t>& sites, std::uint64_t cutoff = 0,
                      const std::string& id = "t") {
  TestResult test = with_ir(id, cutoff);
  test.attribution.cutoff[Cost::ir] = cutoff;
  for (const auto& [function, ir] : sites) {
    test.attribution.sites.emplace_back(Site{.function = function}).costs[Cost::ir] = ir;
    test.counters[Counter::Ir] += ir;
  }
  return test;
}

std::string rows_of(const Blame& blame) {
  std::string rows;
  for (const Culprit& one : blame.culprits) {
    rows += fmt::format("{} {:+}{}, ", one.function, one.change, one.is_new ? " new" : "");
  }
  return rows + fmt::format("rest {:+}", blame.rest);
}

std::string rows_between(const TestResult& before, const TestResult& after) {
  return rows_of(blame_for(Cost::ir, after.counters.at(Counter::Ir), after, &before));
}

TEST(Blame, RanksByChangeNotBySize) {
  const TestResult before = with_sites({{"big", 9000}, {"gone", 100}, {"small", 10}});
  const TestResult after = with_sites({{"big", 9050}, {"fresh", 200}, {"small", 710}});
  EXPECT_EQ(rows_between(before, after), "small +700, fresh +200 new, big +50, gone -100, rest +0");
  EXPECT_EQ(rows_between(after, before), "small -700, fresh -200, big -50, gone +100 new, rest +0");
}

TEST(Blame, AFunctionThatMovedIsTheSameFunction) {
  const TestResult before = with_sites({{"f", 100}});
  TestResult after = before;
  after.attribution.sites[0].file = "moved.cpp";
  after.attribution.sites[0].line = 99;
  EXPECT_EQ(rows_between(before, after), "rest +0");
  after.attribution.sites[0].object = "libother.so";
  EXPECT_EQ(rows_between(before, after), "rest +0");
}

TEST(Blame, ASiteBelowTheCutOffIsNotNew) {
  const TestResult before = with_sites({{"f", 1000}}, 50);
  EXPECT_EQ(rows_between(before, with_sites({{"f", 1000}, {"g", 50}})), "rest +0");
  EXPECT_EQ(rows_between(before, with_sites({{"f", 1000}, {"g", 450}})), "g +400, rest +0");
  EXPECT_EQ(rows_between(with_ir("t", 1000), with_sites({{"f", 900}, {"g", 450}})),
            "f +0, g +0, rest +350");
}

TEST(Blame, SitesThatMayHoldTheChangeComeBeforeOneThatExplainsLittle) {
  const TestResult before = with_sites({{"f", 9000}}, 1000);
  TestResult after = with_sites({{"f", 9010}, {"g", 500}, {"h", 900}, {"tiny", 5}}, 500);
  EXPECT_EQ(rows_between(before, after), "h +0, g +0, f +10, rest +905");
}

TEST(Blame, ASiteTooSmallToNameInTheBaselineIsStillExactIn4Kb) {
  std::map<std::string, std::uint64_t> sites = {{"make_token", 20'000}};
  for (std::uint64_t i = 0; i < 300; ++i)
    sites[fmt::format("a::long::name::of::function_{}", i)] = 1'000'000 / (i + 1);
  const auto as_measured = [&] {
    TestResult test = with_sites(sites);
    for (Site& site : test.attribution.sites) site.costs.values.fill(site.costs[Cost::ir]);
    test.attribution = largest_sites(test.attribution, 8 << 10);
    return test;
  };
  const std::string text = baseline_to_json({.tests = {as_measured()}});
  EXPECT_LE(text.size() - baseline_to_json({}).size(), 4000U);
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("make_token")));
  const TestResult before = results_from_json(text, "b.json").tests.at(0);
  sites["make_token"] += 30'000;
  EXPECT_EQ(rows_between(before, as_measured()), "make_token +30000, rest +0");
  EXPECT_EQ(rows_between(as_measured(), before), "make_token -30000, rest +0");
}

TEST(Blame, RowsAddUpAndNeverOverstate) {
  const auto true_cost = [](const TestResult& test, const Culprit& culprit, Cost cost) {
    const auto& sites = test.attribution.sites;
    const auto found = std::ranges::find(sites, culprit.function, &Site::function);
    return static_cast<std::int64_t>(found == sites.end() ? 0 : found->costs[cost]);
  };
  std::size_t rows = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    RandomData random(seed);
    const TestResult before = random.measured_test("t");
    const TestResult after = random.measured_test("t");
    const Results stored = results_from_json(baseline_to_json({.tests = {before}}), "b.json");
    const auto cost = static_cast<Cost>(seed % cost_names.size());
    const auto now = count_of(metric_of(cost), after.counters).value_or(0);
    const Blame blame = blame_for(cost, now, after, stored.tests.data());

    std::int64_t sum = blame.rest;
    for (const Culprit& culprit : blame.culprits) {
      const auto change = true_cost(after, culprit, cost) - true_cost(before, culprit, cost);
      EXPECT_TRUE(culprit.change == 0 ||
                  (culprit.change > 0 ? culprit.change <= change : culprit.change >= change));
      EXPECT_TRUE(!culprit.is_new || true_cost(before, culprit, cost) == 0);
      sum += culprit.change;
      ++rows;
    }
    EXPECT_EQ(sum, static_cast<std::int64_t>(
                       now - count_of(metric_of(cost), before.counters).value_or(0)));
  }
  EXPECT_GT(rows, 300U);
}

TEST(Blame, AnOldBreachOfACeilingIsExplainedByTheWholeFigure) {
  const Results results = run_of({with_sites({{"f", 100}, {"g", 900}})});
  const Verdict verdict = judge(results, &results, budgets_of("budgets: [{tests: t, ir: 500}]"));
  EXPECT_EQ(rows_of(verdict.tests.at(0).comparisons.at(0).blame), "g +900, f +100, rest +0");
}

TEST(Blame, ACommonCauseIsGivenOnceForAllItsCosts) {
  const auto test = [](const std::string& id, std::uint64_t ir, std::uint64_t heap) {
    TestResult made = with_sites({{"f", ir}}, 0, id);
    made.counters[Counter::peak_heap] = made.attribution.sites[0].costs[Cost::peak_heap] = heap;
    return made;
  };
  const Results before = run_of({test("a", 100, 8), test("b", 100, 8), test("c", 100, 8)});
  const Results after =
      run_of({test("a", 90'000, 90'000), test("b", 90'000, 90'000), test("c", 100, 90'000)});
  const auto causes = judge(after, &before, budgets_of("")).common_causes;
  ASSERT_EQ(causes.size(), 1U);
  EXPECT_THAT(causes[0].costs, testing::ElementsAre(Cost::ir, Cost::peak_heap));
  EXPECT_EQ(causes[0].tests, 3U);
}

TEST(Blame, OneFunctionBehindSeveralFailuresIsNamedOnce) {
  const auto run = [](std::uint64_t more) {
    return run_of({with_sites({{"shared", 100 + more}}, 0, "a"),
                   with_sites({{"shared", 100 + 2 * more}}, 0, "b"),
                   with_sites({{"own", 100 + 9 * more}, {"shared", 100 + more}}, 0, "c")});
  };
  const Results before = run(0);
  const Results after = run(10'000);
  const auto causes = judge(after, &before, budgets_of("")).common_causes;
  ASSERT_EQ(causes.size(), 1U);
  EXPECT_EQ(causes[0].culprit.function, "shared");
  EXPECT_EQ(causes[0].culprit.change, 20'000);
  EXPECT_EQ(causes[0].tests, 2U);
}

}  // namespace
}  // namespace grindgate
