#include <gtest/gtest.h>

#include <cstdlib>

TEST(Plain, Passes) { EXPECT_EQ(std::getenv("SLOW"), nullptr); }
TEST(Plain, Skips) { GTEST_SKIP(); }
TEST(Plain, DISABLED_Fails) { FAIL(); }
TEST(Slow, HasItsVariable) { EXPECT_STREQ(std::getenv("SLOW"), "yes"); }

template <typename T>
using Typed = testing::Test;
TYPED_TEST_SUITE(Typed, testing::Types<int>);
TYPED_TEST(Typed, Works) {}

using Valued = testing::TestWithParam<const char*>;
TEST_P(Valued, Works) {}
INSTANTIATE_TEST_SUITE_P(Some, Valued, testing::Values("a b"));
