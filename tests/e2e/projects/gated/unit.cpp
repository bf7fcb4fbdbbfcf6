#include <gtest/gtest.h>

extern "C" int add_up(int count);

TEST(Sum, Large) { EXPECT_EQ(add_up(100000), 100000); }
TEST(Sum, Empty) { EXPECT_EQ(add_up(0), 0); }
