#include "protocol/mode.h"

#include <gtest/gtest.h>

namespace grindgate::protocol {
namespace {

TEST(ProbeMode, SurvivesItsTextForm) {
  ModeText text = to_text({.meter = Meter::pages,
                           .scope = Scope::boost,
                           .asks_before_main = true,
                           .skips_tests = true,
                           .directory = "/tmp/a dir=with spaces"});
  const auto mode = mode_from_text(text.c_str());
  ASSERT_TRUE(mode);
  EXPECT_EQ(mode->meter, Meter::pages);
  EXPECT_EQ(mode->scope, Scope::boost);
  EXPECT_TRUE(mode->asks_before_main);
  EXPECT_TRUE(mode->skips_tests);
  EXPECT_STREQ(mode->directory, "/tmp/a dir=with spaces");
}

TEST(ProbeMode, OtherTextIsRejected) {
  for (const char* text : {"", "meter=", "meter=c scope=w", "colour=red dir=/tmp", "cw0/tmp"})
    EXPECT_FALSE(mode_from_text(text)) << text;
}

}  // namespace
}  // namespace grindgate::protocol
