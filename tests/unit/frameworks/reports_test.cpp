#include "errors.h"
#include "frameworks/framework.h"

namespace grindgate {
namespace {

using testing::HasSubstr;

std::string refusal_of(const Framework& framework, std::string_view report) {
  return error_of([&] { framework.confirm({"A.b"}, report); }, ExitCode::not_measured);
}

TEST(Frameworks, NoneTakesAMissingOrCutXmlReportForAPass) {
  for (const Framework* framework :
       {&gtest(), &catch2_v2(), &catch2_v3(), &doctest(), &boost_test()}) {
    EXPECT_THAT(refusal_of(*framework, ""), HasSubstr("no report"));
    EXPECT_THAT(refusal_of(*framework, "<a><TestCase name='A.b'>"), HasSubstr("cut short"));
    EXPECT_THAT(refusal_of(*framework, "<a/>"), HasSubstr("ran no case"));
  }
}

TEST(Frameworks, GoogleBenchmarkPassesOnlyItsOwnWholeReport) {
  const Framework& framework = google_benchmark();
  const auto with_runs = [](const std::string& runs) {
    return R"({"benchmarks": [)" + runs + "]}";
  };
  const auto outcome = [&](const std::string& keys) {
    return framework.confirm({"A.b"}, with_runs(R"({"run_name": "A.b")" + keys + "}")).outcome;
  };
  EXPECT_EQ(outcome(R"(, "rate": NaN)"), Outcome::measured);
  EXPECT_EQ(outcome(R"(, "error_occurred": true)"), Outcome::failed);
  EXPECT_EQ(outcome(R"(, "skipped": true)"), Outcome::skipped);
  EXPECT_THAT(refusal_of(framework, ""), HasSubstr("no report"));
  EXPECT_THAT(refusal_of(framework, R"({"benchmarks": [)"), HasSubstr("cut short"));
  EXPECT_THAT(refusal_of(framework, with_runs("")), HasSubstr("ran no case"));
  EXPECT_THAT(refusal_of(framework, with_runs("1")), HasSubstr("cannot be read"));
  EXPECT_THAT(refusal_of(framework, with_runs(R"({"run_name": "A.b", "family_index": 1})")),
              HasSubstr("alone"));
  EXPECT_EQ(framework.read_list({}, "BM<a[2]>/1.5\n", "").at(0).selector, R"(^BM<a\[2]>/1\.5$)");
}

TEST(Frameworks, UnityNeedsAVerdictOnTheWantedCase) {
  const auto outcome = [](const char* output) { return unity().confirm({"b"}, output).outcome; };
  EXPECT_EQ(outcome("t.c:1:ab:FAIL\nt.c:2:b:\033[42mPASS\033[00m\n"), Outcome::measured);
  EXPECT_EQ(outcome("t.c:2:b:INFO: PASS\nt.c:2:b:FAIL: Expected 1\n"), Outcome::failed);
  EXPECT_EQ(outcome("t.c:2:b:IGNORE\n"), Outcome::skipped);
  EXPECT_THAT(refusal_of(unity(), "t.c:1:other:PASS\n"), HasSubstr("no report"));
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
