#include <gmock/gmock.h>

#include "model/conditions.h"
#include "model/selection.h"
#include "sample_results.h"

namespace grindgate {
namespace {

TEST(Metrics, FollowTheirDefinitions) {
  using C = Counter;
  const Counters counters = {{C::Ir, 600},  {C::Dr, 300},  {C::Dw, 100},
                             {C::I1mr, 99}, {C::D1mr, 30}, {C::D1mw, 10},
                             {C::ILmr, 8},  {C::DLmr, 9},  {C::DLmw, 3}};
  const auto value = [&](std::string_view key) { return value_of(*find_metric(key), counters); };
  EXPECT_EQ(value("ir"), 600);
  EXPECT_EQ(value("d1_miss_rate"), 10);
  EXPECT_EQ(value("lld_miss_rate"), 3);
  EXPECT_EQ(value("ll_miss_rate"), 2);
  EXPECT_EQ(value("d1_misses"), 40);
  EXPECT_EQ(value("ll_misses"), 20);
  EXPECT_EQ(value("peak_heap"), std::nullopt);
}

TEST(Conditions, DifferencesNameEachKeyAndBothValues) {
  const auto changes =
      differences({{"LL", "8M"}, {"arch", "x"}, {"old", "1"}}, {{"LL", "4M"}, {"arch", "x"}});
  EXPECT_THAT(changes, testing::ElementsAre(Difference{"LL", "8M", "4M"}, Difference{"old", "1"}));
  EXPECT_EQ(describe_differences(changes),
            "LL was \"8M\" and is now \"4M\"; old was \"1\" and is now not set");
}

TEST(IsGone, OnlyWhereTheRunWouldHaveHadTheTest) {
  const Results whole = run_of({measured("a::1"), ended("b", Outcome::crashed)});
  EXPECT_TRUE(is_gone(whole, "a::2"));
  EXPECT_FALSE(is_gone(whole, "a::1"));
  EXPECT_FALSE(is_gone(whole, "b::1"));

  Results part = whole;
  part.selections = {{.filters = {"a::*"}, .excluded = {"a::3"}}};
  EXPECT_TRUE(is_gone(part, "a::2"));
  EXPECT_FALSE(is_gone(part, "a::3"));
  EXPECT_FALSE(is_gone(part, "c::1"));

  part = whole;
  part.shard = Shard{1, 2};
  EXPECT_FALSE(is_gone(part, "a::2"));
  part = whole;
  part.problems = {"Valgrind is missing"};
  EXPECT_FALSE(is_gone(part, "a::2"));
}

TEST(SmallSites, TheStoredFormNeverChanges) {
  const std::vector<SmallSite> sites = {{35, 7}, {key_of({"libcsv.so", "csv::trim"}), 950}};
  EXPECT_EQ(small_sites_text(sites), "00000z:7 9f16h6:950");
  EXPECT_TRUE(small_sites_from("9f16h6:950 00000z:7") == sites);
}

TEST(LargestSites, KeepsTheLargestOfEachCostAndBoundsTheRest) {
  Attribution all;
  for (std::uint64_t i = 100; i < 200; ++i) {
    all.sites.push_back({.function = "f" + std::to_string(i)});
    all.sites.back().costs[Cost::ir] = i;
  }
  all.sites[0].costs[Cost::peak_heap] = 8;

  const Attribution kept = largest_sites(all, 500);
  ASSERT_GT(kept.sites.size(), 2U);
  EXPECT_EQ(kept.sites.front().function, "f100");
  EXPECT_EQ(kept.sites.back().function, "f199");
  ASSERT_GT(kept.small.size(), 10U);
  EXPECT_EQ(kept.cutoff[Cost::ir], kept.sites[1].costs[Cost::ir] - kept.small.size() - 1);
  EXPECT_EQ(small_ir(kept, all.sites[90]), 190U);
  EXPECT_EQ(small_ir(kept, all.sites[1]), std::nullopt);
  EXPECT_EQ(kept.cutoff[Cost::peak_heap], 0U);
  EXPECT_TRUE(largest_sites(kept, 500) == kept);
}

}  // namespace
}  // namespace grindgate
