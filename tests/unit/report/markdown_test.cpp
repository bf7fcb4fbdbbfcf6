#include "report/markdown_text.h"
#include "report/reports.h"
#include "report/samples.h"
#include "util/text.h"

namespace grindgate {
namespace {

using testing::HasSubstr;

TEST(Markdown, CodeUsesTheShortestFenceThatWillDo) {
  EXPECT_EQ(markdown::code("a<b>"), "`a<b>`");
  EXPECT_EQ(markdown::code("`a"), "`` `a ``");
  EXPECT_EQ(markdown::code("a``b"), "` a``b `");
  EXPECT_EQ(markdown::row({markdown::code("operator|")}), "| `operator\\|` |\n");
}

TEST(Markdown, AMessageQuotesAllButOrdinaryWords) {
  EXPECT_EQ(markdown::message("It's 1,200 (+2.5%) over; re-run."),
            "It's 1,200 (+2.5%) over; re-run.");
  EXPECT_EQ(markdown::message("ask @me, see #1 or GH-2 (www.a.b) :tada: f()"),
            "ask `@me`, see `#1` or `GH-2` (`www.a.b`) `:tada`: `f()`");
  EXPECT_EQ(markdown::message("1. a\n- b"), "`1.` a `-` b");
}

TEST(Markdown, ShowsFiguresAndCulpritsThatAddUp) {
  const auto report = markdown_report(failed_verdict({regressed_test("unit::A")}));
  EXPECT_THAT(report, testing::StartsWith("## ❌ grindgate failed: 1 of 1 test is over budget\n"));
  EXPECT_THAT(report,
              HasSubstr("| `unit::A` | instructions | 100,000 | 112,000 | **+12.0%** | +2% |"));
  EXPECT_THAT(report, HasSubstr("| `src/parser.cpp:42` | 1 → 4,000 | 1,000 | 9,500 | +8,500 |"));
  EXPECT_THAT(report, HasSubstr("| everything else |  |  |  |  | +1,500 |\n"
                                "| **total** |  |  |  |  | **+12,000** |"));
}

TEST(Markdown, SectionsComeInOrderOfUrgency) {
  TestResult result;
  const auto report = markdown_report(crowded_verdict("text", 1, result));
  std::size_t at = 0;
  for (const auto* part :
       {"Notice:", "Common cause:", "edits the gate", "pass only because", "### Errors",
        "### Regressions", "### Culprits", "### Unsteady", "### Improvements", "### New",
        "### Missing", "1 unchanged", "To accept", "does not lift a ceiling"}) {
    at = report.find(part, at);
    ASSERT_NE(at, std::string::npos) << part;
  }
}

TEST(Markdown, StaysUnderItsLimitWhateverItIsGiven) {
  for (const auto& [unit, count] : {std::pair{"a", 1}, {"` ", 60}, {"|", 500}, {"𝄞", 300}}) {
    TestResult result;
    const auto text = join(std::vector<std::string>(count, unit), "");
    const auto report = markdown_report(crowded_verdict(text, 200, result));
    EXPECT_LT(report.size(), 60'000) << unit;
    EXPECT_THAT(report, HasSubstr("Left out for length"));
    EXPECT_THAT(report, HasSubstr("To accept"));
  }
}

}  // namespace
}  // namespace grindgate
