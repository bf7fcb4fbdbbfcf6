// Tests whose inputs are read before main, by a suite's set-up, and by one test.
#include <gtest/gtest.h>

#include <fstream>

#include "spin.h"

static long number_in(const char* path) {
  long number = 0;
  std::ifstream(path) >> number;
  return number;
}

static const long at_start = number_in("start");

struct Suite : testing::Test {
  static void SetUpTestSuite() { in_set_up = number_in("suite"); }
  static inline long in_set_up = 0;
};

TEST(Own, First) { spin(number_in("first")); }
TEST(Own, Second) { spin(number_in("second")); }
TEST(Own, Start) { spin(at_start); }
TEST_F(Suite, SetUp) { spin(in_set_up); }
