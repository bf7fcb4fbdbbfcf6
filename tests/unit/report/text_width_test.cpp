#include "report/text_width.h"

#include <gtest/gtest.h>

#include "util/text.h"

namespace grindgate {
namespace {

TEST(TextWidth, CountsTerminalColumns) {
  EXPECT_EQ(width_of("größe → █…"), 10U);
  EXPECT_EQ(width_of("漢字"), 4U);
  EXPECT_EQ(width_of("e\u0301"), 1U);
  EXPECT_EQ(width_of("a\xff"), 2U);
}

TEST(TextWidth, ShortenKeepsBothEndsAndWholeCharacters) {
  EXPECT_EQ(shorten("short", 5), "short");
  EXPECT_EQ(shorten("äöü::inner::größe", 9), "äöü…größe");
}

TEST(TextWidth, ShortenCountsAWideCharacterTwice) {
  EXPECT_EQ(shorten("一二三四五", 10), "一二三四五");
  EXPECT_EQ(shorten("一二三四五", 9), "一…三四五");
  for (std::size_t width = 1; width < 10; ++width)
    EXPECT_LE(width_of(shorten("一二三四五", width)), width);
}

TEST(TextWidth, ShortenKeepsCombiningMarksWithTheirCharacter) {
  EXPECT_EQ(shorten("a\u0301b\u0301c\u0301", 3), "a\u0301b\u0301c\u0301");
  EXPECT_EQ(shorten("a\u0301b\u0301c\u0301d\u0301", 3), "a\u0301…d\u0301");
}

TEST(TextWidth, ShortenLimitsTheBytesOfCombiningMarks) {
  EXPECT_EQ(shorten("ab" + join(std::vector<std::string>(1000, "\u0301"), "") + "c", 10), "a…c");
}

}  // namespace
}  // namespace grindgate
