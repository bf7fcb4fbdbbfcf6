#include "report/highlights.h"

#include <gmock/gmock.h>

namespace grindgate {
namespace {

using testing::ElementsAre;
using testing::Field;

TEST(Highlights, KeepsThePeakAndBothEndsOfTheHeap) {
  Detail detail{.peak = 333};
  for (std::uint64_t i = 0; i < 1000; ++i) detail.heap.push_back({.time = i});
  const auto kept = highlights(detail, {.samples = 10});
  ASSERT_LE(kept.heap.size(), 11);
  EXPECT_EQ(kept.heap.front().time, 0);
  EXPECT_EQ(kept.heap.at(kept.peak).time, 333);
  EXPECT_EQ(kept.heap.back().time, 999);
}

TEST(Highlights, KeepsTreeRowsWithTheirParents) {
  const Detail detail{.peak_tree = {{0, 90, "a"}, {1, 10, "b"}, {1, 80, "c"}, {2, 80, "d"}}};
  EXPECT_THAT(highlights(detail, {.tree_rows = 2}).peak_tree,
              ElementsAre(Field(&HeapRow::function, "a"), Field(&HeapRow::function, "c")));
}

TEST(Highlights, KeepsACheapCulpritAndTheCostliestCaller) {
  const Detail detail{.functions = {{.function = "main", .self_ir = 1, .inclusive_ir = 999},
                                    {.function = "culprit", .self_ir = 2},
                                    {.function = "dull", .self_ir = 3},
                                    {.function = "hot", .self_ir = 500},
                                    {.function = "warm", .self_ir = 400}}};
  const auto named = [](const char* name) { return Field(&FunctionDetail::function, name); };
  EXPECT_THAT(highlights(detail, {.functions = 2}, {"culprit"}).functions,
              ElementsAre(named("hot"), named("warm"), named("culprit"), named("main")));
}

TEST(Highlights, KeepsALineThatOnlyMissesAndPutsLinesInSourceOrder) {
  const Detail detail{.lines = {{.file = "a", .line = 9, .ir = 900'000},
                                {.file = "a", .line = 5, .ir = 90'000},
                                {.file = "a", .line = 7, .ir = 10'000, .d1_misses = 9'000}}};
  EXPECT_THAT(highlights(detail, {.lines = 2}).lines,
              ElementsAre(Field(&LineDetail::line, 7), Field(&LineDetail::line, 9)));
}

}  // namespace
}  // namespace grindgate
