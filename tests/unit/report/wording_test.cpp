#include "report/wording.h"

#include "report/samples.h"

namespace grindgate {
namespace {

TEST(Wording, ExcerptKeepsBothEndsAndSaysWhatItCut) {
  EXPECT_THAT(excerpt("1\n2\n3\n4\n5\n6\n\n", 4),
              testing::ElementsAre("1", "[3 lines left out]", "5", "6"));
  EXPECT_THAT(excerpt("1\n2\n3\n4", 4), testing::SizeIs(4));
  EXPECT_THAT(excerpt(" \n", 4), testing::IsEmpty());
}

TEST(Wording, BlameRowsAddUpAtAnyLength) {
  const auto blame = regressed_test("t").comparisons[0].blame;
  for (std::size_t limit = 0; limit < 10; ++limit) {
    std::int64_t sum = 0;
    for (const auto& row : blame_rows(blame, limit)) sum += row.value;
    EXPECT_EQ(sum, blame.total) << limit;
  }
}

TEST(Wording, ASiteBelowTheCutOffIsNotCalledNew) {
  Blame blame{.culprits = {{.function = "f", .after = 900, .change = 800}}, .of_change = true};
  EXPECT_EQ(blame_rows(blame, 1)[0].before, "below cut-off");
  EXPECT_EQ(blame_rows(blame, 1)[0].amount, "at least +800");
  blame.culprits[0].is_new = true;
  EXPECT_EQ(blame_rows(blame, 1)[0].before, "new");
}

TEST(Wording, ARowThatExplainsLittleIsNotTheFirstCulprit) {
  Blame blame{.culprits = {{.function = "f", .before = 1, .after = 100, .change = 99}},
              .total = 1000,
              .of_change = true};
  const auto named = [&] {
    const auto culprit = likely_culprit(blame);
    return culprit ? culprit->qualifier + culprit->function : "";
  };
  EXPECT_EQ(named(), "");
  EXPECT_EQ(caveat_of(blame), "No function is known to explain a tenth of the change.");
  blame.culprits[0] = {.function = "g", .after = 900};
  EXPECT_EQ(named(), "perhaps g");
  EXPECT_THAT(caveat_of(blame), testing::HasSubstr("cut-off hides their size before"));
  EXPECT_EQ(blame_rows(blame, 1)[0].amount, "unknown");
  blame.culprits[0].change = 100;
  EXPECT_EQ(named() + caveat_of(blame), "g");
}

TEST(Wording, OnlyAChangeIsSigned) {
  EXPECT_EQ(amount_of({.cost = Cost::peak_heap, .of_change = true}, 2 << 20), "+2.00 MiB");
  EXPECT_EQ(amount_of({.of_change = true}, -1200), "-1,200");
  EXPECT_EQ(amount_of({}, 1200), "1,200");
}

}  // namespace
}  // namespace grindgate
