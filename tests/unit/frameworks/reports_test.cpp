#include "errors.h"
#include "frameworks/framework.h"

namespace grindgate {
namespace {

using testing::HasSubstr;

std::string refusal_of(const Framework& framework, std::string_view report) {
  return error_of([&] { framework.confirm({"A.b"}, report); }, ExitCode::not_measured);
}

TEST(Frameworks, NoneTakesAMissingOrCutReportForAPass) {
  for (const Framework* framework : frameworks()) {
    EXPECT_THAT(refusal_of(*framework, ""), HasSubstr("no report"));
    EXPECT_THAT(refusal_of(*framework, "<a><TestCase name='A.b'>"), HasSubstr("cut short"));
    EXPECT_THAT(refusal_of(*framework, "<a/>"), HasSubstr("ran no case"));
  }
}

TEST(Frameworks, Catch2SelectsByAnEscapedNameAndRefusesTwins) {
  const auto cases = catch2_v2().read_list({}, "\"#1, [a]\"\n-x\\y~\n", "");
  EXPECT_EQ(cases.at(0).name, "#1, [a]");
  EXPECT_EQ(cases.at(0).selector, "\\#1\\, \\[a\\]");
  EXPECT_EQ(cases.at(1).selector, "\\-x\\\\y~");
  EXPECT_THAT(refusal_of(catch2_v3(), "<r><TestCase name='A.b'/><TestCase name='a.B'/></r>"),
              HasSubstr("ran A.b and a.B"));
}

TEST(Frameworks, BoostNamesNestedCasesAndTellsOfDependencies) {
  const auto cases = boost_test().read_list(
      {},
      "digraph G {\ntu1[color=green,label=\"m\"];\n{\ntu2[color=green,label=\"s|f(1)\"];\n{\n"
      "tu3[color=yellow,label=\"off|f(2)\"];\n}\ntu4[color=green,label=\"top|f(3)\"];\n}\n}\n",
      "");
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(std::pair(cases[0].name, cases[0].disabled), std::pair(std::string("s/off"), true));
  const CaseReport report = boost_test().confirm(
      cases[1],
      "<TestResult><TestSuite name='m'><TestSuite name='s'><TestCase name='first' result='passed'/>"
      "</TestSuite><TestCase name='top' result='passed'/></TestSuite></TestResult>");
  EXPECT_EQ(report.outcome, Outcome::measured);
  EXPECT_THAT(report.message, HasSubstr("such as s/first"));
}

}  // namespace
}  // namespace grindgate
