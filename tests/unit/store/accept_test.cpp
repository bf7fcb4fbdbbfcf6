#include "store/accept.h"

#include "errors.h"
#include "sample_results.h"
#include "store/json.h"
#include "store/rename.h"
#include "util/text.h"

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

// Such as "t::Sizes/Sort.Runs/0(10)=5", without the group's name.
std::string listed(const Results& baseline) {
  std::vector<std::string> parts;
  for (const auto* tests : {&baseline.tests, &baseline.setups}) {
    for (const TestResult& test : *tests) {
      parts.push_back(fmt::format("{}{}={}", test.id.substr(test.id.rfind('/') + 1),
                                  test.parameter.empty() ? "" : '(' + test.parameter + ')',
                                  test.counters.at(Counter::Ir)));
    }
  }
  return join(parts, " ");
}

bool differs_by_ten(const TestResult& test, const TestResult& entry) {
  return test.counters.at(Counter::Ir) >= entry.counters.at(Counter::Ir) + 10;
}

TEST(Accept, ChangedLeavesTheOtherFiguresAlone) {
  Results results = run_of({with_ir("a::1", 5), with_ir("a::2", 50), with_ir("a::3", 7)});
  EXPECT_EQ(listed(accept_results(results, old_baseline(), {}, differs_by_ten).baseline),
            "a::1=1 a::2=50 a::3=7");
  results.conditions["a"].settings["LL"] = "4 MiB";
  EXPECT_EQ(listed(accept_results(results, old_baseline(), {}, differs_by_ten).baseline),
            "a::1=5 a::2=50 a::3=7");
}

TEST(Accept, KeepsATargetThatTheRunMayOnlyHaveLeftOut) {
  Results results = run_of({with_ir("a::1", 5)});
  results.selections[0].some_targets = true;
  EXPECT_EQ(entries(results, old_baseline()), "a::1=5 b::1=3");
  EXPECT_EQ(entries(results, old_baseline(), {"*"}), "a::1=5 b::1=3");
  EXPECT_EQ(entries(results, old_baseline(), {"b::*"}), "a::1=1 a::2=2");
  EXPECT_THAT(accept_results(results, old_baseline(), {}).omitted_targets,
              testing::ElementsAre("b"));
}

TEST(Accept, EntriesFollowTheirParameters) {
  const Results old = run_of({case_at(0, "a", 100), case_at(1, "b", 200)});
  const Results added = run_of({case_at(0, "x", 9), case_at(1, "a", 101), case_at(2, "b", 300)});
  EXPECT_EQ(listed(accept_results(added, old, {}).baseline), "0(x)=9 1(a)=101 2(b)=300");
  EXPECT_EQ(listed(accept_results(added, old, {}, differs_by_ten).baseline),
            "0(x)=9 1(a)=100 2(b)=300");
  EXPECT_EQ(listed(accept_results(added, old, {"*/0"}).baseline), "0(x)=9 1(a)=100 2(b)=200");

  Results one = run_of({case_at(0, "b", 201)});
  EXPECT_EQ(listed(accept_results(one, old, {}).baseline), "0(b)=201");
  one.selections = {{.filters = {one.tests[0].id}}};
  EXPECT_EQ(listed(accept_results(one, old, {}).baseline), "0(b)=201 1(a)=100");
}

TEST(Accept, ARenamedTestTakesItsEntryAlong) {
  const Results old = run_of({running("t::Old", 100, {"parse"}), with_ir("t::Z", 1)});
  const Results results = run_of({running("t::New", 101, {"parse"}), with_ir("t::Z", 2)});
  EXPECT_EQ(listed(accept_results(results, old, {}, differs_by_ten).baseline), "t::New=100 t::Z=1");
  EXPECT_EQ(listed(accept_results(results, old, {"t::New"}).baseline), "t::New=101 t::Z=1");
  EXPECT_EQ(listed(accept_results(results, old, {"t::Z"}).baseline), "t::Old=100 t::Z=2");
}

TEST(Accept, EachEntryKeepsTheToolchainThatItCameFrom) {
  Results results = old_baseline();
  results.conditions["a"].toolchain["compiler"] = "clang 14";
  const Acceptance part = accept_results(results, old_baseline(), {"a::1"});
  const Results mixed = results_from_json(baseline_to_json(part.baseline), "b.json");
  EXPECT_EQ(toolchain_for(mixed, mixed.tests[0]).at("compiler"), "clang 14");
  EXPECT_EQ(toolchain_for(mixed, mixed.tests[1]).at("compiler"), "gcc 12");
  EXPECT_THAT(part.toolchain_changes,
              testing::ElementsAre(Difference{"compiler", "gcc 12", "clang 14"}));
  EXPECT_EQ(part.from_other_toolchain, 1U);
  EXPECT_EQ(baseline_to_json(accept_results(results, mixed, {"a::2"}).baseline),
            baseline_to_json(results));
}

TEST(Accept, ASetupComesAndGoesWithItsTarget) {
  Results old = old_baseline();
  old.setups = {with_ir(setup_id("a"), 7), with_ir(setup_id("b"), 8)};
  Results results = run_of({with_ir("a::1", 5)});
  results.setups = {with_ir(setup_id("a"), 9)};
  EXPECT_EQ(listed(accept_results(results, old, {}).baseline), "a::1=5 a::(set-up)=9");
  EXPECT_EQ(listed(accept_results(results, old, {"a::(set-up)"}).baseline),
            "a::1=1 a::2=2 b::1=3 a::(set-up)=9 b::(set-up)=8");
}

TEST(Rename, MovesATestOrATargetWithItsFigures) {
  Results old = old_baseline();
  old.setups = {with_ir(setup_id("a"), 7)};
  EXPECT_EQ(listed(rename_entries(old, "a::1", "b::2").baseline),
            "a::2=2 b::1=3 b::2=1 a::(set-up)=7");
  const Results renamed = rename_entries(old, "a", "c").baseline;
  EXPECT_EQ(listed(renamed), "b::1=3 c::1=1 c::2=2 c::(set-up)=7");
  EXPECT_TRUE(renamed.conditions.at("c") == old.conditions.at("a"));
  EXPECT_FALSE(renamed.conditions.contains("a"));
}

TEST(Rename, RefusesToLoseOrMixEntries) {
  Results old = old_baseline();
  const auto refused = [&](const std::string& from, const std::string& to) {
    return error_of([&] { rename_entries(old, from, to); }, ExitCode::not_measured);
  };
  EXPECT_THAT(refused("a::9", "a::3"), testing::HasSubstr("has no test or target"));
  EXPECT_THAT(refused("a", "b"), testing::HasSubstr("has b::1 already"));
  old.conditions["b"].settings["LL"] = "4 MiB";
  EXPECT_THAT(refused("a::2", "b::2"), testing::HasSubstr("other settings"));
}

}  // namespace
}  // namespace grindgate
