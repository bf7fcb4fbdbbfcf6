// Forty tests whose cost depends on the state of malloc, the stack and the environment.
#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "spin.h"

#ifdef UNRELATED
static const std::vector<std::string> litter(37, std::string(100, 'x'));
TEST(Another, OneWithANameLongEnoughToBeAllocated) { EXPECT_EQ(litter.size(), 37U); }
#endif

TEST(Sized, Exit) { EXPECT_EXIT(exit(1), testing::ExitedWithCode(1), ""); }

struct Allocating : testing::TestWithParam<int> {};

TEST_P(Allocating, Containers) {
  std::map<std::string, std::vector<int>> table;
  for (int i = 0; i < GetParam() * 20; ++i) {
    std::ostringstream key;
    key << std::string(i * 7 % 90, 'k') << i % 13;
    table[key.str()].resize(i * 31 % 700);
    if (i % 5 == 0) table.erase(table.begin());
  }
  void* block = malloc(GetParam() * 9000);
  free(keep(realloc(keep(block), GetParam() * 17'000)));
  EXPECT_EQ(getenv("ABSENT"), nullptr);
}
INSTANTIATE_TEST_SUITE_P(Sized, Allocating, testing::Range(1, 41));
