#include "judge/review.h"

#include <gmock/gmock.h>

#include "judge/judge.h"
#include "report/findings_text.h"
#include "sample_results.h"

namespace grindgate {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Side {
  std::string config;
  Results baseline;
};

// The edits, and then "accepted ID" for each test that they let pass.
std::vector<std::string> review_of(const Results& results, const Side& before, const Side& now) {
  const Config old_config = parse_config(before.config, "grindgate.yml");
  const Config config = parse_config(now.config, "grindgate.yml");
  const Review review = review_edits(results, judge(results, &now.baseline, config.budgets),
                                     {old_config, &before.baseline}, {config, &now.baseline});
  std::vector<std::string> lines = edit_texts(review);
  for (const TestVerdict& test : review.accepted) lines.push_back("accepted " + test.id);
  return lines;
}

Results one_of(std::uint64_t ir) { return run_of({with_ir("a", ir)}); }

std::vector<std::string> budget_edits(const std::string& before, const std::string& now) {
  const Results same = one_of(1'000'000);
  return review_of(same, {"budgets: [{tests: a, " + before + "}]", same},
                   {"\nbudgets: [{tests: '*', " + now + "}]", same});
}

TEST(Review, NamesEachWayToLoosenALimit) {
  EXPECT_THAT(budget_edits("ir: 2M", "ir: 3M"),
              ElementsAre("ir: max goes from 2,000,000 to 3,000,000 for a"));
  EXPECT_THAT(budget_edits("ir: 2M", "ir: {max_increase: none, max: 2M}"),
              ElementsAre("ir: max_increase goes from 2% to none for a"));
  EXPECT_THAT(budget_edits("ir: 2M", "ir: {max: 2M, severity: warn}"),
              ElementsAre("ir: severity goes from fail to warn for a"));
  EXPECT_THAT(budget_edits("ir: 2M", "ir: off"), ElementsAre("ir is no longer checked for a"));
  EXPECT_THAT(budget_edits("ir: 2M", "ir: {max: 2M, noise_floor: 50%}"),
              ElementsAre("ir: noise_floor goes from 5,000 to 50% for a"));
  EXPECT_THAT(budget_edits("ir: 2M", "ir: 2M, d1_miss_rate: {max_increase: 2pp}"),
              ElementsAre("d1_miss_rate: max_increase goes from 0.5 pp to 2 pp for a"));
}

TEST(Review, ATighterOrRewordedLimitIsNoEdit) {
  EXPECT_THAT(budget_edits("ir: 2M", "ir: 2000k"), IsEmpty());
  EXPECT_THAT(budget_edits("ir: 3M", "ir: {max: 2M, max_increase: 1%}"), IsEmpty());
  EXPECT_THAT(budget_edits("ir: off", "ir: 2M"), IsEmpty());
}

TEST(Review, ComparesMarginsOfDifferentKindsOnTheTestsFigure) {
  EXPECT_THAT(budget_edits("ir: {max_increase: 2%}", "ir: {max_increase: 19k}"), IsEmpty());
  EXPECT_THAT(budget_edits("ir: {max_increase: 2%}", "ir: {max_increase: 21k}"),
              ElementsAre("ir: max_increase goes from 2% to 21,000 for a"));
}

TEST(Review, ListsAnEditOnceForAllItsTests) {
  const Results all = run_of({measured("a"), measured("b"), measured("c"), measured("d")});
  EXPECT_THAT(review_of(all, {"", all}, {"budgets: [{tests: '*', ir: off}]", all}),
              ElementsAre("ir is no longer checked for 4 tests, such as a, b and c"));
}

TEST(Review, AcceptsOnlyWhatFailedBeforeAndPassesNow) {
  const Side before{"", one_of(1'000'000)};
  const Side now{"", one_of(2'000'000)};
  EXPECT_THAT(review_of(one_of(2'000'000), before, now), ElementsAre("accepted a"));
  EXPECT_THAT(review_of(one_of(3'000'000), before, now), ElementsAre(HasSubstr("raises ir")));
  EXPECT_THAT(review_of(one_of(1'000'000), now, before), IsEmpty());
}

TEST(Review, ShowsABaselineRaisedFurtherThanNeeded) {
  const Side before{"", one_of(1'000'000)};
  const Side now{"", one_of(9'000'000)};
  const auto* edit = "the baseline raises ir from 1,000,000 to 9,000,000 (+800.0%) for a";
  EXPECT_THAT(review_of(one_of(1'000'000), before, now), ElementsAre(edit));
  EXPECT_THAT(review_of(one_of(2'000'000), before, now), ElementsAre(edit, "accepted a"));
}

TEST(Review, ShowsWhatLeavesTheGate) {
  const Results one = run_of({measured("a")});
  const Side before{"on_missing: fail\ntargets: [{command: ./a}, {command: ./b}]",
                    run_of({measured("a"), measured("b")})};
  EXPECT_THAT(
      review_of(one, before, {"targets: [{command: ./a}]", one}),
      ElementsAre("on_missing goes from fail to warn", "the config no longer has the target b",
                  "the baseline no longer has figures for b", "accepted b"));
}

TEST(Review, ShowsFiguresThatWereAcceptedUnderOtherSettings) {
  Results now = one_of(2'000'000);
  now.conditions["a"].settings["LL"] = "1 MiB";
  EXPECT_THAT(review_of(now, {"", one_of(1'000'000)}, {"", now}),
              ElementsAre(HasSubstr("other settings (LL was"), "accepted a"));
}

std::vector<std::string> config_edits(const std::string& before, const std::string& now) {
  const Results same = one_of(1'000'000);
  return review_of(same, {before, same}, {now, same});
}

TEST(Review, ListsEachEditOfWhatIsMeasured) {
  const auto target = [](const std::string& keys) { return "targets: [{name: a, " + keys + "}]"; };
  EXPECT_THAT(config_edits(target("command: ./a"), target("command: [./a, --skip]")),
              ElementsAre(AllOf(HasSubstr("in the target a, command was"), HasSubstr("--skip"))));
  for (const std::string setting :
       {"env: {N: 1}", "pass_env: N", "tools: massif", "region: process", "framework: none",
        "working_directory: data", "massif: {ignore_fn: f}", "callgrind: {LL: '64 MiB,16,64'}"}) {
    const std::string key = setting.substr(0, setting.find(':'));
    const std::string plain = target("command: ./a");
    EXPECT_THAT(config_edits(plain, target("command: ./a, " + setting)),
                ElementsAre(HasSubstr("in the target a, " + key)));
    EXPECT_THAT(config_edits("", target(setting)),
                ElementsAre(HasSubstr("in the target a, " + key)));
    EXPECT_THAT(config_edits(plain, fmt::format("{}\n{}", setting, plain)),
                ElementsAre(testing::StartsWith(key)));
  }
  EXPECT_THAT(config_edits("", "reruns: 50"), ElementsAre("reruns goes from 2 to 50"));
  EXPECT_THAT(config_edits("", "reruns: 0\ntimeout: 5\ntargets: [{command: ./new, env: {N: 1}}]"),
              IsEmpty());
}

TEST(Review, ListsWhatTheConfigLeavesOut) {
  Results base = one_of(1'000'000);
  base.left_out = {{"a", {Tool::callgrind}}, {"b::Slow", {}, true}};
  EXPECT_THAT(review_of(one_of(1'000'000), {"", base}, {"", base}),
              ElementsAre("the config no longer measures anything for b::Slow",
                          "the config no longer runs callgrind for a"));
}

TEST(Review, EntriesThatOnlyFollowedTheirParametersAreNoEdit) {
  const Results now = run_of({case_at(0, "100", 1'000'000), case_at(1, "10", 100'000)});
  EXPECT_THAT(
      review_of(now, {"", run_of({case_at(0, "10", 100'000), case_at(1, "100", 1'000'000)})},
                {"", now}),
      IsEmpty());
}

}  // namespace
}  // namespace grindgate
