#include "report/log_safe.h"

#include <gtest/gtest.h>

namespace grindgate {
namespace {

TEST(LogSafe, LeavesOrdinaryLinesAlone) {
  for (const std::string line : {"unit::Parser.Large", "é::Case", "a < b, ## [x]\n", "x ::y"}) {
    EXPECT_EQ(log_safe(line), line);
  }
}

TEST(LogSafe, BreaksCommandsAfterAnyWhiteSpace) {
  EXPECT_EQ(log_safe("::error::x"), "\\::error::x");
  EXPECT_EQ(log_safe("a\n \t::error::x"), "a\n \t\\::error::x");
  EXPECT_EQ(log_safe("\u00a0\u3000::error::x"), "\u00a0\u3000\\::error::x");
  EXPECT_EQ(log_safe("a\r::error::x"), "a\ufffd::error::x");
}

TEST(LogSafe, BreaksOldCommandsAndCTestTagsAnywhere) {
  EXPECT_EQ(log_safe("a ###[error]b"), "a ###\\[error]b");
  EXPECT_EQ(log_safe("a <CTestDetails>b"), "a <\\CTestDetails>b");
  EXPECT_EQ(log_safe("<DartMeasurement>"), "<\\DartMeasurement>");
}

TEST(LogSafe, BreaksWhatDroppingColourCodesJoins) {
  EXPECT_EQ(log_safe("\x1b[1m:\x1b[0m:error::#\x1b[0m#[x]"), "\\::error::##\\[x]");
}

TEST(LogSafe, ChangesNothingTheSecondTime) {
  const auto once = log_safe(" ::a ##[b] <CTestLabel>");
  EXPECT_EQ(log_safe(once), once);
}

}  // namespace
}  // namespace grindgate
