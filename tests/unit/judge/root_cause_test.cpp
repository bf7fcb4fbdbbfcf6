#include <gmock/gmock.h>

#include <random>

#include "judge/blame.h"
#include "report/wording.h"
#include "sample_results.h"
#include "store/json.h"

namespace grindgate {
namespace {

// A function that runs `own` instructions and makes some calls each time that it is called.
struct Routine {
  std::string name;
  std::uint64_t own = 0;
  std::map<std::string, std::uint64_t> calls;
};

// The first routine is called once, and each calls only later ones. Each has ten lines of a.cpp.
TestResult profile_of(const std::vector<Routine>& routines) {
  std::map<std::string, std::uint64_t> inclusive;
  for (const Routine& one : std::vector<Routine>(routines.rbegin(), routines.rend())) {
    inclusive[one.name] = one.own;
    for (const auto& [callee, count] : one.calls) inclusive[one.name] += count * inclusive[callee];
  }
  std::map<std::string, std::uint64_t> runs = {{routines[0].name, 1}};
  std::vector<Site> sites;
  int line = 0;
  for (const Routine& one : routines) {
    const std::uint64_t count = runs[one.name];
    line += 10;
    if (count == 0) continue;
    Site& site = sites.emplace_back(Site{"", one.name, "a.cpp", line, count, {{count * one.own}}});
    site.lines.push_back({"a.cpp", line, std::nullopt, site.costs});
    for (const auto& [callee, each] : one.calls) {
      runs[callee] += count * each;
      site.lines.push_back({"a.cpp",
                            line + 2,
                            key_of({"", callee}),
                            {{count * each * inclusive[callee]}},
                            count * each});
    }
  }
  std::ranges::sort(sites, {}, &Site::function);
  TestResult test = with_ir("t", inclusive[routines[0].name]);
  test.attribution = attribution_of(sites);
  return test;
}

TestResult as_stored(const TestResult& test) {
  return results_from_json(baseline_to_json({.tests = {test}}), "b.json").tests.at(0);
}

Blame blame_of(const TestResult& before, const TestResult& after,
               const SourceDiff* diff = nullptr) {
  return blame_for(Cost::ir, after.counters.at(Counter::Ir), after, &before, diff);
}

std::string causes_of(const Blame& blame) {
  std::string text;
  for (const BlameRow& row : blame_rows(blame, 3)) {
    text += fmt::format("{} {} {}; ", row.function, row.amount, row.place);
    for (const std::string& step : row.path) text += step + "; ";
  }
  return text;
}

TestResult three_levels(std::uint64_t pages, std::uint64_t cell_cost = 100) {
  return profile_of({{"main", 10, {{"book", 1}}},
                     {"book", 10 * pages, {{"page", pages}}},
                     {"page", 50, {{"cell", 4}}},
                     {"cell", cell_cost}});
}

TEST(RootCause, MoreCallsAreFollowedUpToTheFunctionThatMakesThem) {
  EXPECT_EQ(causes_of(blame_of(as_stored(three_levels(10)), three_levels(30))),
            "book +9,200 a.cpp:22; book now calls page 30 times (was 10); "
            "page now calls cell 120 times (was 40); ");
  EXPECT_THAT(causes_of(blame_of(as_stored(three_levels(30)), three_levels(10))),
              testing::StartsWith("book -9,200 a.cpp:22; book now calls page 10 times (was 30)"));
}

TEST(RootCause, ADearerFunctionKeepsItsChange) {
  EXPECT_EQ(causes_of(blame_of(as_stored(three_levels(10)), three_levels(10, 300))),
            "cell +8,000 a.cpp:40; ");
}

TEST(RootCause, ABaselineWithoutAGraphStillHasCallCounts) {
  TestResult before = as_stored(three_levels(10));
  before.attribution.calls.clear();
  EXPECT_THAT(causes_of(blame_of(before, three_levels(30))),
              testing::StartsWith("book +9,200 a.cpp:22; book now calls page 30 times (was 10)"));
}

TEST(RootCause, CallsThatMovedToAnotherCallerExplainNothing) {
  const TestResult before = profile_of({{"main", 100, {{"leaf", 10}}}, {"leaf", 100}});
  const TestResult after =
      profile_of({{"main", 40, {{"part", 1}}}, {"part", 60, {{"leaf", 10}}}, {"leaf", 200}});
  EXPECT_EQ(causes_of(blame_of(before, after)), "leaf +1,000 a.cpp:30; ");
}

TEST(RootCause, ARenamedFunctionIsComparedWithItsOldSelf) {
  const TestResult before = profile_of({{"main", 10, {{"parse", 1}}}, {"parse", 5000}});
  const TestResult after = profile_of({{"main", 10, {{"parse_all", 1}}}, {"parse_all", 7000}});
  const Blame blame = blame_of(before, after);
  EXPECT_EQ(causes_of(blame), "parse_all +2,000 a.cpp:20; ");
  EXPECT_THAT(blame_rows(blame, 1).at(0).labels, testing::ElementsAre("was parse"));
}

TEST(RootCause, AnEditedCallerIsBlamedForAnUneditedCallee) {
  const SourceDiff diff{{{"a.cpp", "a.cpp", 21, 21, {"-  size = 1;", "+  size = 3;"}}}, {"a.cpp"}};
  const Blame blame = blame_of(as_stored(three_levels(10)), three_levels(10, 300), &diff);
  EXPECT_EQ(causes_of(blame),
            "book +8,000 a.cpp:21; book spends it in page (a.cpp:30); "
            "page spends it in cell (a.cpp:40); ");
  EXPECT_THAT(blame.culprits.at(0).hunk,
              testing::ElementsAre("@@ -21,1 +21,1 @@ a.cpp", "-  size = 1;", "+  size = 3;"));
}

TEST(RootCause, ACommentIsNoEdit) {
  const SourceDiff diff{{{"a.cpp", "a.cpp", 21, 21, {"-  // a", "+  // b"}}}, {"a.cpp", "b.csv"}};
  const Blame blame = blame_of(three_levels(10), three_levels(10, 300), &diff);
  EXPECT_EQ(causes_of(blame), "cell +8,000 a.cpp:40; ");
  EXPECT_THAT(caveat_of(blame), testing::StartsWith("No executed line changed"));
}

TEST(RootCause, ALargeProgramIsExplainedFromABaselineOf4Kb) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<Routine> routines;
    for (std::size_t i = 0; i < 150; ++i) {
      routines.push_back({fmt::format("project::function_{}", i), 50 + random() % 500});
      if (i > 0) routines[(i - 1) / 3].calls[routines[i].name] = 1 + random() % 5;
    }
    const TestResult before = profile_of(routines);
    const std::string stored = baseline_to_json({.tests = {before}});
    EXPECT_LE(stored.size() - baseline_to_json({}).size(), 4000U);
    EXPECT_EQ(baseline_to_json({.tests = {as_stored(before)}}), stored);
    EXPECT_EQ(results_from_json(results_to_json({.tests = {before}}), "r.json").tests.at(0),
              before);

    Routine& guilty = routines[1 + seed % 3];
    guilty.own += 100;
    for (auto& [callee, count] : guilty.calls) count *= 10;
    const Blame blame = blame_of(as_stored(before), profile_of(routines));
    EXPECT_EQ(blame.culprits.at(0).function, guilty.name);
    EXPECT_GT(blame.culprits.at(0).change, blame.total * 85 / 100);
  }
}

}  // namespace
}  // namespace grindgate
