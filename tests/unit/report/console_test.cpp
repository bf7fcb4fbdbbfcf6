#include "report/reports.h"
#include "report/samples.h"
#include "report/text_width.h"
#include "util/text.h"

namespace grindgate {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Console, SaysHowToShowTheWorstTest) {
  EXPECT_THAT(console_report(failed_verdict({regressed_test("unit::a b")}), {}, "build/my out"),
              testing::HasSubstr("grindgate show 'unit::a b' --out 'build/my out'\n"));
}

TEST(Console, NamesTheCaseItsFiguresAndItsCulprits) {
  const TestResult result{.reproduce = "grindgate run --filter unit::A"};
  EXPECT_EQ(console_report(failed_verdict({regressed_test("unit::A", &result)}), {}),
            "REGRESSED  unit::A\n"
            "  instructions  100,000 → 112,000  +12.0%  limit +2%\n"
            "    +8,500  parse_row  src/parser.cpp:42  1 → 4,000 calls\n"
            "      +500  helper0  (new)\n"
            "      +500  helper1  (new)\n"
            "      +500  helper2  (new)\n"
            "      +500  helper3  (new)\n"
            "    +1,500  everything else\n"
            "  reproduce:  grindgate run --filter unit::A\n"
            "\n"
            "FAILED: 1 of 1 test is over budget\n"
            "  1 regressed\n"
            "  To see a test's profile:  grindgate show unit::A\n"
            "  To accept these figures:  grindgate accept\n");
}

TEST(Console, ColourOnlyWhenAsked) {
  const auto verdict = failed_verdict({regressed_test("unit::\x1b[31mA")});
  const auto coloured = console_report(verdict, {.colour = true});
  EXPECT_THAT(coloured, HasSubstr("\x1b[1;31mREGRESSED\x1b[0m"));
  EXPECT_EQ(clean_text(coloured), console_report(verdict, {}));
}

TEST(Console, LongNamesAndMessagesFit) {
  auto verdict = failed_verdict({regressed_test("unit::A")});
  auto& culprit = verdict.tests[0].comparisons[0].blame.culprits[0];
  culprit.function = culprit.file = std::string(300, 'x');
  verdict.common_causes = {{culprit, {Cost::ir}, 2}};
  verdict.notices = {StoredMessage{join(std::vector<std::string>(60, "wörd 漢字"), " ")}};
  const auto report = console_report(verdict, {});
  for (const auto line : split(report, '\n')) EXPECT_LE(width_of(line), 80) << line;
}

TEST(Console, NamesEveryFailingTestHoweverMany) {
  auto verdict = failed_verdict({});
  for (int i = 0; i < 50; ++i) verdict.tests.push_back(regressed_test("t::" + std::to_string(i)));
  EXPECT_THAT(console_report(verdict, {}),
              HasSubstr("REGRESSED  t::49\n"
                        "  instructions 100,000 → 112,000 (+12.0%, limit +2%) in parse_row\n"));
}

TEST(Console, WrappingNeverExposesACommand) {
  TestResult result;
  const auto verdict =
      crowded_verdict("::error::a bb ::error::c ##[error] <CTestLabel>", 1, result);
  for (int columns = 20; columns <= 80; ++columns) {
    const auto report = console_report(verdict, {.columns = columns});
    for (const auto line : split(report, '\n')) ASSERT_FALSE(trim(line).starts_with("::")) << line;
    ASSERT_THAT(report, Not(HasSubstr("##[")));
    ASSERT_THAT(report, Not(HasSubstr("<CTest")));
  }
}

}  // namespace
}  // namespace grindgate
