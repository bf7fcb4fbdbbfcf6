#include "report/flame_graph.h"

#include <gmock/gmock.h>

#include <map>
#include <tuple>

#include "report/flame_files.h"
#include "sample_results.h"

namespace grindgate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Edge = std::tuple<std::string, std::string, std::uint64_t>;

// A test with these own instructions by function, and calls with these inclusive instructions.
TestResult calling(const std::map<std::string, std::uint64_t>& own, const std::vector<Edge>& edges,
                   std::uint64_t unattributed = 0) {
  TestResult test = with_ir("t::A", unattributed);
  for (const auto& [function, ir] : own) {
    test.attribution.sites.emplace_back(Site{.function = function}).costs[Cost::ir] = ir;
    test.counters[Counter::Ir] += ir;
  }
  for (const auto& [caller, callee, ir] : edges) {
    test.attribution.calls
        .emplace_back(Call{key_of({.function = caller}), key_of({.function = callee}), 1})
        .costs[Cost::ir] = ir;
  }
  return test;
}

FlameGraph ir_graph(const TestResult& test, const TestResult* baseline = nullptr) {
  return flame_graph(Cost::ir, test, baseline).value_or(FlameGraph{});
}

std::vector<std::string> estimated(const FlameGraph& graph) {
  std::vector<std::string> names;
  for (const FlameFrame& frame : graph.frames) {
    if (frame.is_estimate) names.push_back(frame.function);
  }
  return names;
}

TEST(FlameGraph, SharesACalleeAmongCallersAndMarksOnlyWhatItCallsAsEstimated) {
  const auto graph =
      ir_graph(calling({{"main", 10}, {"a", 0}, {"b", 0}, {"shared", 200}, {"leaf", 200}},
                       {{"main", "a", 300},
                        {"main", "b", 100},
                        {"a", "shared", 300},
                        {"b", "shared", 100},
                        {"shared", "leaf", 200}},
                       7));
  EXPECT_EQ(folded_stacks(graph),
            "everything else 7\nmain 10\nmain;a;shared 150\nmain;a;shared;leaf 150\n"
            "main;b;shared 50\nmain;b;shared;leaf 50\n");
  EXPECT_THAT(estimated(graph), ElementsAre("leaf", "leaf"));
  EXPECT_THAT(flame_notes(graph), ElementsAre(HasSubstr("no baseline"), HasSubstr("estimates")));
}

TEST(FlameGraph, FoldsRecursionIntoTheOutermostCall) {
  const auto test = calling({{"main", 1}, {"a", 70}, {"b", 30}},
                            {{"main", "a", 100}, {"a", "b", 60}, {"b", "a", 0}, {"a", "a", 0}});
  EXPECT_EQ(folded_stacks(ir_graph(test)), "main 1\nmain;a 70\nmain;a;b 30\n");
}

TEST(FlameGraph, ComparesStacksAndKeepsThoseThatAreGone) {
  const auto before = calling({{"main", 1}, {"old", 5}}, {{"main", "old", 5}});
  const auto now = calling({{"main", 1}, {"a;b", 9}}, {{"main", "a;b", 9}});
  EXPECT_EQ(folded_stacks(ir_graph(now, &before)), "main 1 1\nmain;a:b 0 9\nmain;old 5 0\n");
  EXPECT_THAT(flame_notes(ir_graph(now, &before)), ElementsAre());
}

TEST(FlameGraph, IsFlatAgainstABaselineWithoutCalls) {
  const auto before = calling({{"main", 1}, {"a", 5}}, {});
  const auto graph = ir_graph(calling({{"main", 1}, {"a", 9}}, {{"main", "a", 9}}), &before);
  EXPECT_EQ(folded_stacks(graph), "a 5 9\nmain 1 1\n");
  EXPECT_THAT(flame_notes(graph), ElementsAre(HasSubstr("flat")));
}

TEST(FlameGraph, ShowsNoChangeInWhatTheBaselineLeftOut) {
  auto before = calling({{"main", 100}, {"a", 50}}, {{"main", "a", 58}}, 8);
  before.attribution.cutoff[Cost::ir] = before.attribution.calls_cutoff = 5;
  before.attribution.small = {{key_of({.function = "small"}), 5}};
  const auto now = calling({{"main", 100}, {"a", 50}, {"small", 5}, {"tiny", 3}},
                           {{"main", "a", 58}, {"a", "small", 5}, {"a", "tiny", 3}});
  EXPECT_EQ(folded_stacks(ir_graph(now, &before)),
            "main 100 100\nmain;a 50 50\nmain;a;small 5 5\nmain;a;tiny 3 3\n");
}

TEST(FlameGraph, AddsUpAndStaysSmallWhereThePathsAreCountless) {
  std::map<std::string, std::uint64_t> own;
  std::vector<Edge> edges;
  for (int level = 0; level < 40; ++level) {
    for (const char* from : {"a", "b"}) {
      own[from + std::to_string(level)] = 1'000'003;
      for (const char* to : {"a", "b"})
        edges.emplace_back(from + std::to_string(level), to + std::to_string(level + 1),
                           500'000 * (39 - level));
    }
  }
  const auto graph = ir_graph(calling(own, edges));
  std::uint64_t sum = 0;
  for (const FlameFrame& frame : graph.frames) sum += frame.now.own;
  EXPECT_EQ(sum, 80'000'240);
  EXPECT_EQ(graph.frames[0].now.total, sum);
  EXPECT_LT(graph.frames.size(), 200'000);
}

TEST(FlameGraph, KeepsANarrowFrameThatChangedWithItsCallers) {
  const std::vector<Edge> edges = {{"caller", "grew", 3}};
  const auto before = calling({{"big", 900}, {"dull", 90}, {"caller", 1}, {"grew", 1}}, edges);
  const auto now = calling({{"big", 900}, {"dull", 90}, {"caller", 1}, {"grew", 3}}, edges);
  EXPECT_EQ(folded_stacks(widest_frames(ir_graph(now, &before), 4)),
            "big 900 900\ncaller 1 1\ncaller;grew 1 3\n");
}

}  // namespace
}  // namespace grindgate
