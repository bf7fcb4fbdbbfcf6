#include "protocol/mode.h"

#include <gtest/gtest.h>

namespace grindgate::protocol {
namespace {

TEST(ProbeMode, SurvivesItsTextForm) {
  // Valgrind's cache sizes are ints, so these are the longest that the text has to hold.
  ModeText text = to_text({.meter = Meter::pages,
                           .scope = Scope::boost,
                           .asks_before_main = true,
                           .skips_tests = true,
                           .largest_cache_bytes = 2'147'483'647,
                           .shortest_line_bytes = 1'073'741'824,
                           .directory = "/tmp/a dir=with spaces"});
  const auto mode = mode_from_text(text.c_str());
  ASSERT_TRUE(mode);
  EXPECT_EQ(mode->meter, Meter::pages);
  EXPECT_EQ(mode->scope, Scope::boost);
  EXPECT_TRUE(mode->asks_before_main);
  EXPECT_TRUE(mode->skips_tests);
  EXPECT_EQ(mode->largest_cache_bytes, 2'147'483'647U);
  EXPECT_EQ(mode->shortest_line_bytes, 1'073'741'824U);
  EXPECT_STREQ(mode->directory, "/tmp/a dir=with spaces");
}

TEST(ProbeMode, OtherTextIsRejected) {
  for (const char* text : {"", "meter=", "meter=c scope=w", "colour=red dir=/tmp", "cw0/tmp"})
    EXPECT_FALSE(mode_from_text(text)) << text;
}

}  // namespace
}  // namespace grindgate::protocol
