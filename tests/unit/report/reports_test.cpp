#include "report/reports.h"

#include <nlohmann/json.hpp>

#include "report/packer.h"
#include "report/samples.h"

namespace grindgate {
namespace {

TEST(ReportFormats, EachHasAFileAndShowsTheHeadline) {
  const Verdict verdict = failed_verdict({regressed_test("unit::A")});
  const ReportInput input{verdict, [](const TestResult&) { return std::nullopt; }};
  std::vector<std::string_view> files;
  for (const ReportFormat& format : report_formats()) {
    files.push_back(format.file);
    EXPECT_THAT(format.write(input), testing::HasSubstr("1 of 1 test is over budget"))
        << format.file;
  }
  EXPECT_THAT(files,
              testing::IsSupersetOf({"junit.xml", "report.md", "report.html", "summary.json"}));
}

TEST(SummaryReport, IsValidJsonWhateverAMessageContains) {
  const Verdict verdict{.has_baseline = true, .notices = {StoredMessage{"\"a\\b\" \xff ##[x]"}}};
  const auto summary = nlohmann::json::parse(summary_report(verdict));
  EXPECT_TRUE(summary["has_baseline"].get<bool>());
  EXPECT_EQ(summary["annotations"][0]["message"].get<std::string>(), "\"a\\b\" \ufffd ##\\[x]");
}

TEST(Packer, KeepsTextIntactWithoutWritingALessThanSign) {
  const std::string text = "<</script>\"\\<\n\t<";
  Packer packer;
  const std::string json = packer.finish(packer.text(text));
  EXPECT_THAT(json, testing::Not(testing::HasSubstr("<")));
  EXPECT_EQ(nlohmann::json::parse(json)["strings"][1].get<std::string>(), text);
}

}  // namespace
}  // namespace grindgate
