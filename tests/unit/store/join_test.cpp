#include "store/join.h"

#include <gmock/gmock.h>

#include "sample_results.h"
#include "store/json.h"

namespace grindgate {
namespace {

Part shard_part(int index, int count, std::vector<TestResult> tests,
                const std::string& plan = "p") {
  Part part{"s" + std::to_string(index) + ".json", run_of(std::move(tests))};
  part.results.shard = Shard{index, count, plan};
  return part;
}

void expect_join_fault(std::vector<Part> parts, const std::string& cause) {
  const Joined joined = join_results(std::move(parts));
  EXPECT_THAT(joined.errors, testing::Contains(testing::HasSubstr(cause)));
  EXPECT_EQ(joined.results.problems, joined.errors);
}

TEST(Join, ShardsInAnyOrderEqualOneRun) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    RandomData random(seed);
    Results whole = random.run(6);
    std::vector<std::vector<TestResult>> shares(1 + random.below(5));
    for (const TestResult& test : whole.tests) shares[random.below(shares.size())].push_back(test);
    std::vector<Part> parts;
    for (int i = 0; i < std::ssize(shares); ++i) {
      Part part = shard_part(i + 1, static_cast<int>(shares.size()), shares[i]);
      part.results = results_from_json(results_to_json(part.results), part.file);
      parts.insert(parts.begin() + static_cast<int>(random.below(i + 1)), std::move(part));
    }
    whole.joined = true;
    EXPECT_TRUE(join_results(parts).results == whole) << "seed " << seed;
  }
}

TEST(Join, NamesAShardThatIsMissingRepeatedOrMismatched) {
  const Part one = shard_part(1, 2, {measured("a::1")});
  const Part two = shard_part(2, 2, {measured("a::2")});
  expect_join_fault({one}, "missing shard 2/2");
  expect_join_fault({shard_part(1, 1'000'000'000, {})}, "11/1000000000, and more");
  expect_join_fault({one, two, one}, "repeated shard: s1.json (shard 1/2)");
  expect_join_fault({one, shard_part(2, 3, {})}, "mismatched shards: s2.json (shard 2/3)");
  expect_join_fault({one, shard_part(2, 2, {}, "other plan")}, "mismatched shards");
  expect_join_fault({{"r.json", run_of({measured("b")})}, one, two}, "r.json (not a shard)");
  expect_join_fault({one, shard_part(2, 2, {measured("a::1")})}, "1 repeated test, such as a::1");
}

TEST(Join, LeavesOutTestsFromOtherSettings) {
  std::vector parts = {shard_part(1, 2, {measured("a::1")}),
                       shard_part(2, 2, {measured("a::2"), measured("b::1")})};
  parts[1].results.conditions["a"].settings["LL"] = "4 MiB";
  expect_join_fault(parts, "s2.json measured a under other settings: LL was");
  EXPECT_TRUE(join_results(parts).results.tests ==
              (std::vector{measured("a::1"), measured("b::1")}));
}

TEST(Join, KeepsEachPartsProblemsAndSelection) {
  std::vector<Part> parts = {{"a.json", run_of({measured("a")})}, {"b.json", run_of({})}};
  expect_join_fault(parts, "b.json holds no test");
  parts[1].results.problems = {"Valgrind is missing"};
  parts[1].results.selections = {{.filters = {"b"}}};
  const Results joined = join_results(parts).results;
  EXPECT_THAT(joined.problems, testing::ElementsAre("Valgrind is missing"));
  EXPECT_EQ(joined.selections.size(), 2U);
}

TEST(Join, KeepsTheCostliestMeasurementOfASetup) {
  std::vector<Part> parts;
  for (const TestResult& setup : {ended(setup_id("a"), Outcome::refused), with_ir(setup_id("a"), 9),
                                  with_ir(setup_id("a"), 5)}) {
    Results results = run_of({measured("a::" + std::to_string(parts.size()))});
    results.setups = {setup};
    results.left_out = {{"a::Slow", {}, true}};
    parts.push_back({"r.json", std::move(results)});
  }
  const Joined joined = join_results(std::move(parts));
  EXPECT_TRUE(joined.errors.empty());
  EXPECT_TRUE(joined.results.setups == std::vector{with_ir(setup_id("a"), 9)});
  EXPECT_EQ(joined.results.left_out.size(), 1U);
}

}  // namespace
}  // namespace grindgate
