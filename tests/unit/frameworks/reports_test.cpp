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

TEST(Frameworks, GoogleTestKeepsOnlyStableParameters) {
  const auto parameter = [](const std::string& attribute) {
    const std::string list =
        "<testsuite name='A'><testcase name='b' " + attribute + "/></testsuite>";
    return gtest().read_list({}, "", list).at(0).parameter;
  };
  EXPECT_EQ(parameter(""), "");
  EXPECT_EQ(parameter("type_param='long'"), "long");
  EXPECT_EQ(parameter("value_param='(1, (97, 0x61))'"), "(1, (97, 0x61))");
  EXPECT_EQ(parameter("value_param='(0x55d0c8a2 pointing to \"a\", 2)'"), "(\"a\", 2)");
  EXPECT_EQ(parameter("value_param='(1, 0x401136)'"), "");
  EXPECT_EQ(parameter("value_param='4-byte object &lt;01-00 00-00>'"), "");
  const std::string long_text = "value_param='" + std::string(1000, 'x');
  EXPECT_LT(parameter(long_text + "1'").size(), 250U);
  EXPECT_NE(parameter(long_text + "1'"), parameter(long_text + "2'"));
}

TEST(Frameworks, Catch2GivesBackTheOutputThatItsReportTook) {
  EXPECT_EQ(catch2_v3().captured_output("<r><StdOut>\nout\n</StdOut><StdErr>err</StdErr></r>"),
            "out\nerr\n");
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
