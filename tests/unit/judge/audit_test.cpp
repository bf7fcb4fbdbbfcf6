#include "judge/audit.h"

#include <gmock/gmock.h>

#include "judge/fewest_tests.h"
#include "judge/judge.h"
#include "report/audit_text.h"
#include "sample_results.h"

namespace grindgate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TestResult spending(const std::string& id, std::uint64_t ir,
                    const std::map<std::string, std::uint64_t>& costs) {
  TestResult test = with_ir(id, ir);
  for (const auto& [function, cost] : costs)
    test.attribution.sites.emplace_back(Site{"", function, "src/a.c"}).costs[Cost::ir] = cost;
  return test;
}

Audit audit_of(const Results& results, const Results& baseline, const std::string& config = "",
               const std::vector<std::string>& functions = {}) {
  CodeListing code{.objects = {{"t"}}, .objects_of = {{"t", {0}}}};
  for (const std::string& name : functions)
    code.objects[0].functions.push_back({"", name, "src/a.c"});
  return audit_gate({results, baseline, budgets_of(config), code});
}

CodeAudit audited(const Audit& audit, const std::string& function) {
  const auto found = std::ranges::find(audit.functions, function, &CodeAudit::function);
  return audit.functions.at(found - audit.functions.begin());
}

TEST(Audit, TheFailingRiseIsTheJudgesBoundary) {
  const Results baseline = run_of({with_ir("t::a", 1'000'000)});
  for (const std::string limit :
       {"{max_increase: 2%}", "{max_increase: 0.1%}", "{max: 1004000}", "{max_increase: 70000}",
        "{max_increase: 1%, noise_floor: [3%, 100]}"}) {
    const std::string config = "budgets: [{tests: '*', ir: " + limit + "}]";
    for (const std::uint64_t ir : {900'000, 1'000'000, 1'003'000}) {
      const std::uint64_t rise = audit_of(run_of({with_ir("t::a", ir)}), baseline, config)
                                     .tests.at(0)
                                     .failing_rise.value_or(0);
      const auto code_at = [&](std::uint64_t more) {
        return judge(run_of({with_ir("t::a", ir + more)}), &baseline, budgets_of(config)).exit_code;
      };
      EXPECT_EQ(code_at(rise), ExitCode::over_budget) << limit << ir;
      EXPECT_EQ(code_at(rise - 1), ExitCode::passed) << limit << ir;
    }
  }
}

TEST(Audit, SaysWhyATestCannotFail) {
  const Results results = run_of({spending("t::a", 1'000'000, {{"f", 500'000}})});
  const auto summary = [&](const Results& baseline, const std::string& limit) {
    return audit_summary(audit_of(results, baseline, "budgets: [{tests: '*', ir: " + limit + "}]"));
  };
  EXPECT_THAT(summary(results, "{severity: warn}"),
              HasSubstr("cannot fail, however slow the product's code gets (1 test: only warns)"));
  EXPECT_THAT(summary(results, "{severity: off}"), HasSubstr("no limit on instructions"));
  EXPECT_THAT(summary({}, "{max_increase: 2%}"), HasSubstr("not in the baseline"));
  EXPECT_THAT(summary({}, "{max: 1099999}"), HasSubstr("grows by 20.0%"));
  EXPECT_THAT(summary(results, "{max_increase: 60%}"), HasSubstr("can hardly fail"));
  EXPECT_THAT(summary(results, "{max: 5}"), HasSubstr("1 test over budget already"));
}

TEST(Audit, IsHonestAboutTheCutOff) {
  TestResult cut = spending("t::cut", 100'000, {{"large", 50'000}});
  cut.attribution.small = {{key_of({"", "small"}), 200}};
  cut.attribution.cutoff[Cost::ir] = 100;
  const TestResult whole = spending("t::whole", 1'000'000, {{"faint", 10}, {"large", 9}});
  const std::vector<std::string> functions = {"large", "small", "faint", "unseen"};

  const Results both = run_of({cut, whole});
  const Audit audit = audit_of(both, both, "", functions);
  EXPECT_EQ(audited(audit, "small").slowdown, 2500.5);
  EXPECT_FALSE(audited(audit, "large").is_upper_bound());
  EXPECT_TRUE(audited(audit, "faint").is_upper_bound());
  EXPECT_EQ(audited(audit, "unseen").reach, Reach::below_cutoff);
  EXPECT_EQ(audited(audit, "unseen").cutoff_slowdown, 5001);

  const Results uncut = run_of({whole});
  EXPECT_EQ(audited(audit_of(uncut, uncut, "", functions), "unseen").reach, Reach::unreached);
}

TEST(Audit, TheFewestTestsIncludeThoseWithACeiling) {
  const Results results = run_of({spending("t::a", 1'000'000, {{"f", 500'000}, {"g", 400'000}}),
                                  spending("t::b", 1'000'000, {{"f", 550'000}}),
                                  spending("t::c", 1'000'000, {{"g", 1000}}),
                                  spending("t::d", 1'000'000, {{"h", 100'000}})});
  EXPECT_THAT(audit_of(results, results).subset, ElementsAre("t::a", "t::d"));
  EXPECT_THAT(audit_of(results, results, "budgets: [{tests: 't::c', peak_heap: 1 MiB}]").subset,
              ElementsAre("t::a", "t::c", "t::d"));
}

TEST(Audit, TheFewestTestsHaveNoneToSpare) {
  EXPECT_THAT(fewest_tests({{{0, 1, 2, 3}}, {{0, 1, 4}, 9}, {{2, 3, 5}}, {{0, 1, 4}, 1}}, 6),
              ElementsAre(false, false, true, true));
}

TEST(Audit, AFigureIsRoundedUp) {
  EXPECT_EQ(slowdown_text(2.0001), "2.01%");
  EXPECT_EQ(slowdown_text(0.012341), "0.0124%");
  EXPECT_EQ(slowdown_text(1249.1), "1,250%");
}

}  // namespace
}  // namespace grindgate
