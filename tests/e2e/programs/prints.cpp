// Prints "marker" in the place that the variable WHERE names.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <string>

bool mark(const std::string& place) { return getenv("WHERE") == place && puts("marker") > 0; }

struct Global : testing::Environment {
  void SetUp() override { mark("global-up"); }
  void TearDown() override { mark("global-down"); }
};
static const bool marked = mark("initialiser");
static const auto* const global = testing::AddGlobalTestEnvironment(new Global);

struct A : testing::Test {
  static void SetUpTestSuite() { mark("suite-up"); }
  static void TearDownTestSuite() { mark("suite-down"); }
};
TEST_F(A, One) {
  const std::string filler(100'000, '.');
  puts(filler.c_str());
  mark("middle");
  puts(filler.c_str());
}
TEST(B, Two) {}
