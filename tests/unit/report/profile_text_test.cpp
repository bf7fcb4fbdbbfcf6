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

TEST(ProfileText, CutsNamesOnlyForATerminal) {
  const std::string name(500, 'f');
  const std::string file(500, 'p');
  const Detail detail{.functions = {{.function = name}}, .peak_tree = {{0, 8, name, file}}};
  const auto whole = profile_report({}, detail, "", {.cuts = false});
  EXPECT_THAT(whole,
              testing::AllOf(HasSubstr(name), HasSubstr(file), testing::Not(HasSubstr("…"))));
  EXPECT_THAT(profile_report({}, detail, "", {}), testing::Not(HasSubstr(name)));
}

TEST(ProfileText, UnnamedCodeNamesItsLibrary) {
  const Detail detail{.functions = {{"libz.so", "(unnamed code)"}}};
  EXPECT_THAT(profile_report({}, detail, "", {}), HasSubstr("(unnamed code) in libz.so"));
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
