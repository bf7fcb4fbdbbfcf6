#include "discover/plan.h"

#include "errors.h"
#include "model/selection.h"
#include "os/child.h"

namespace grindgate {
namespace {

std::vector<std::string> shard_of(const std::vector<double>& costs, Shard& shard, bool balanced) {
  Plan plan;
  for (const double cost : costs)
    plan.tests.push_back({"t::" + std::to_string(plan.tests.size()), nullptr, nullptr, cost});
  keep_shard(plan, shard, balanced);
  std::vector<std::string> ids;
  ids.reserve(plan.tests.size());
  for (const PlannedTest& test : plan.tests) ids.push_back(test.id);
  return ids;
}

TEST(Shards, AreBalancedByInstructionsAndShareAPlan) {
  Shard first{1, 2};
  Shard second{2, 2};
  EXPECT_THAT(shard_of({1e9, 3e9, 1e9, 1e9}, first, true), testing::ElementsAre("t::1"));
  EXPECT_THAT(shard_of({1e9, 3e9, 1e9, 1e9}, second, true),
              testing::ElementsAre("t::0", "t::2", "t::3"));
  EXPECT_EQ(first.plan, second.plan);
  shard_of({1e9, 3e9, 1e9}, second, true);
  EXPECT_NE(first.plan, second.plan);
}

TEST(Shards, ByIdAloneIgnoreTheOtherTests) {
  Shard shard{1, 3};
  const auto few = shard_of(std::vector<double>(90), shard, false);
  EXPECT_THAT(few.size(), testing::AllOf(testing::Gt(20U), testing::Lt(40U)));
  EXPECT_THAT(shard_of(std::vector<double>(100, 1e9), shard, false), testing::IsSupersetOf(few));
}

TEST(Shards, AreWrittenIOverN) {
  for (const char* text : {"0/2", "3/2", "1", "1/2/3", "a/b", "1/99999"})
    EXPECT_THAT(error_of([&] { parse_shard(text); }), testing::HasSubstr("give I/N"));
  EXPECT_EQ(parse_shard("2/3").index, 2);
}

TEST(BoundedText, KeepsTheStartAndTheEnd) {
  BoundedText text(8);
  text.append("abcdefgh");
  EXPECT_EQ(text.text(), "abcdefgh");
  for (int i = 0; i < 100; ++i) text.append("0123456789");
  BoundedText shorter(4);
  shorter.append(text);
  EXPECT_EQ(shorter.text(), "ab\n[1,004 B left out]\n89");
  EXPECT_EQ(text.text(), "abcd\n[1,000 B left out]\n6789");
}

}  // namespace
}  // namespace grindgate
