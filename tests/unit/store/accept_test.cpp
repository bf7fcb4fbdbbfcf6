#include "store/accept.h"

#include "errors.h"
#include "sample_results.h"
#include "store/json.h"

namespace grindgate {
namespace {

// Such as "a::1=5 a::2=6", with each test's instructions.
std::string entries(const Results& results, const Results& baseline,
                    const std::vector<std::string>& patterns = {}) {
  std::string text;
  for (const TestResult& test : accept_results(results, baseline, patterns).baseline.tests) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", test.id, test.counters.at(Counter::Ir));
  }
  return text;
}

std::string refusal_of(const Results& results, const Results& baseline,
                       const std::vector<std::string>& patterns = {}) {
  return error_of([&] { accept_results(results, baseline, patterns); }, ExitCode::not_measured);
}

Results old_baseline() {
  return run_of({with_ir("a::1", 1), with_ir("a::2", 2), with_ir("b::1", 3)});
}

TEST(Accept, AFullRunDropsWhatIsGoneAndAPartialOneKeepsIt) {
  const Results full = run_of({with_ir("a::1", 5), with_ir("a::3", 6)});
  EXPECT_EQ(entries(full, old_baseline()), "a::1=5 a::3=6");
  EXPECT_EQ(accept_results(full, old_baseline(), {}).baseline.conditions.count("b"), 0U);
  EXPECT_EQ(entries(full, old_baseline(), {"a::3"}), "a::1=1 a::2=2 a::3=6 b::1=3");
  EXPECT_EQ(entries(full, old_baseline(), {"b::*"}), "a::1=1 a::2=2");

  Results filtered = full;
  filtered.selections = {{.filters = {"a::[13]"}}};
  EXPECT_EQ(entries(filtered, old_baseline()), "a::1=5 a::2=2 a::3=6 b::1=3");
}

TEST(Accept, TakesOnlyMeasuredTests) {
  const Results results = run_of({ended("a::1", Outcome::failed), ended("a::2", Outcome::skipped),
                                  with_ir("a::3", 6), ended("b", Outcome::crashed)});
  EXPECT_EQ(entries(results, old_baseline()), "a::1=1 a::2=2 a::3=6 b::1=3");
  EXPECT_THAT(accept_results(results, old_baseline(), {}).passed_over,
              testing::ElementsAre("a::1", "a::2", "b"));
  EXPECT_EQ(entries(results, old_baseline(), {"a::2"}), "a::1=1 b::1=3");
}

TEST(Accept, RefusesToDoNothing) {
  const Results results = run_of({ended("a::1", Outcome::failed)});
  EXPECT_THAT(refusal_of(results, old_baseline()), testing::HasSubstr("nothing to accept"));
  EXPECT_THAT(refusal_of({}, old_baseline()), testing::HasSubstr("nothing to accept"));
  EXPECT_THAT(refusal_of(old_baseline(), {}, {"a::1", "a::9"}),
              testing::HasSubstr("\"a::9\" matches no test"));
}

TEST(Accept, NeverMixesTwoSetsOfSettingsInATarget) {
  Results results = old_baseline();
  results.conditions["a"].settings["LL"] = "4 MiB";
  EXPECT_THAT(refusal_of(results, old_baseline(), {"a::1"}),
              testing::HasSubstr("LL was \"8 MiB\" and is now \"4 MiB\""));
  EXPECT_TRUE(accept_results(results, old_baseline(), {"a::*"}).baseline.conditions ==
              results.conditions);
}

TEST(Accept, KeepsTheOldToolchainOnRecordWhileATestRestsOnIt) {
  Results results = old_baseline();
  results.conditions["a"].toolchain["compiler"] = "gcc 13";
  const auto compiler = [&](const std::vector<std::string>& patterns) {
    return accept_results(results, old_baseline(), patterns)
        .baseline.conditions["a"]
        .toolchain["compiler"];
  };
  EXPECT_EQ(compiler({"a::1"}), "gcc 12");
  EXPECT_EQ(compiler({}), "gcc 13");
}

TEST(Accept, TwiceChangesNoByte) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    RandomData random(seed);
    const Results results = random.run(5);
    const std::vector<std::string> patterns(seed % 2, "a::*");
    const std::string once =
        baseline_to_json(accept_results(results, random.run(5), patterns).baseline);
    const Acceptance again = accept_results(results, results_from_json(once, "b.json"), patterns);
    EXPECT_EQ(baseline_to_json(again.baseline), once) << "seed " << seed;
    EXPECT_EQ(again.added.size() + again.updated.size() + again.dropped.size(), 0U);
  }
}

}  // namespace
}  // namespace grindgate
