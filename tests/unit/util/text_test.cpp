#include "util/text.h"

#include <gmock/gmock.h>

#include "util/format.h"
#include "util/glob.h"

namespace grindgate {
namespace {

using namespace std::string_literals;

TEST(CleanText, DropsColourCodesAndReplacesWhatXmlRejects) {
  EXPECT_EQ(clean_text("\x1b[1;31mred\x1b[0m\r\n"), "red\n");
  EXPECT_EQ(clean_text("a\0b\x1b\xff\xef\xbf\xbf"s), "a\uFFFDb\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(clean_text("cut \xe2\x82"), "cut \uFFFD");
  EXPECT_EQ(clean_line("é\tx\ny"), "é x y");
}

TEST(Abridge, CutsBetweenCharacters) {
  EXPECT_EQ(abridge("short", 5), "short");
  EXPECT_EQ(abridge("ééééé", 8), "éé…");
}

TEST(Split, KeepsEmptyPieces) {
  EXPECT_THAT(split("a,,b,", ','), testing::ElementsAre("a", "", "b", ""));
  EXPECT_THAT(split("", ','), testing::IsEmpty());
}

TEST(WholeNumber, TakesDigitsAlone) {
  EXPECT_EQ(whole_number("18446744073709551615"), UINT64_MAX);
  for (const auto* text : {"", "-1", "1 ", "1.0", "18446744073709551616"}) {
    EXPECT_EQ(whole_number(text), std::nullopt) << text;
  }
}

TEST(ShellCommand, QuotesWhatAShellWouldRead) {
  EXPECT_EQ(shell_command({"run", "a b", "it's", "", "$x", "A::B.c/0"}),
            R"(run 'a b' 'it'\''s' '' '$x' A::B.c/0)");
}

TEST(Format, ShowsFiguresAsPeopleReadThem) {
  EXPECT_EQ(format_count(1234567), "1,234,567");
  EXPECT_EQ(format_bytes(3016), "3,016 B");
  EXPECT_EQ(format_bytes(2 << 20), "2.00 MiB");
  EXPECT_EQ(format_seconds(185), "3 min 05 s");
  EXPECT_EQ(counted(1, "test"), "1 test");
}

TEST(Glob, TakesAnIdAsItsOwnPattern) {
  EXPECT_TRUE(glob_match("unit::*", "unit::A/B.c"));
  EXPECT_TRUE(glob_match("t::a [b]", "t::a [b]"));
  EXPECT_TRUE(glob_match(glob_escape("t::a*[b]"), "t::a*[b]"));
  EXPECT_FALSE(glob_match(glob_escape("t::a*"), "t::ab"));
}

}  // namespace
}  // namespace grindgate
