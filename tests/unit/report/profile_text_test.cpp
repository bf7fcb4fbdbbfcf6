#include "report/profile_text.h"

#include <gmock/gmock.h>

namespace grindgate {
namespace {

using testing::HasSubstr;

TEST(ProfileText, DrawsTheHeapToScaleAndMarksThePeak) {
  const Detail detail{.time_unit = "i",
                      .heap = {{0, 0}, {5, 400}, {10, 700, 60, 40}, {15, 50}, {19, 0}},
                      .peak = 2};
  EXPECT_THAT(profile_report({.outcome = Outcome::measured}, detail, "", {.columns = 34}),
              HasSubstr("                       ▼\n"
                        "      800 B │          █████\n"
                        "            │          █████\n"
                        "            │          █████\n"
                        "            │          █████\n"
                        "            │     ██████████\n"
                        "            │     ██████████\n"
                        "            │     ██████████\n"
                        "            │     ██████████▄▄▄▄\n"
                        "          0 └────────────────────\n"));
}

TEST(ProfileText, AHeapThatNeverGrewIsFlat) {
  const Detail detail{.heap = {{}}, .peak = 7};
  EXPECT_THAT(profile_report({}, detail, "", {}), HasSubstr("peak: 0 B useful"));
}

TEST(ProfileText, ShowsRunsOnlyWhereTheyDisagree) {
  const Counters first = {{Counter::Ir, 1200}, {Counter::peak_heap, 64}};
  const Counters second = {{Counter::Ir, 1950}, {Counter::peak_heap, 64}};
  const TestResult test{.outcome = Outcome::measured, .counters = first, .runs = {first, second}};
  EXPECT_THAT(profile_report(test, std::nullopt, "", {}),
              HasSubstr("  instructions  1,200  runs: 1,200; 1,950\n"
                        "  peak heap      64 B\n"));
}

}  // namespace
}  // namespace grindgate
