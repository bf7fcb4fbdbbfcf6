// Every kind of GoogleTest case, and heaps of known sizes.
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "spin.h"

// Start-up has a peak and a cost that no test may be charged with.
static const bool started = (free(keep(malloc(9'000'000))), spin(5'000'000), true);

TEST(Plain, Empty) { EXPECT_TRUE(started); }
TEST(Plain, DISABLED_Off) { FAIL(); }
TEST(Plain, Skipped) { GTEST_SKIP(); }

struct Suite : testing::Test {
  static void SetUpTestSuite() { spin(3'000'000); }
  void SetUp() override { spin(100'000); }
  void TearDown() override { spin(100'000); }
};
TEST_F(Suite, Fixture) { spin(100'000); }

template <typename T>
struct Typed : testing::Test {};
using Types = testing::Types<char, long>;
TYPED_TEST_SUITE(Typed, Types);
TYPED_TEST(Typed, Size) { spin(100'000 * sizeof(TypeParam)); }

struct Valued : testing::TestWithParam<int> {};
TEST_P(Valued, Spin) { spin(GetParam()); }
INSTANTIATE_TEST_SUITE_P(Some, Valued, testing::Values(200'000, 400'000));

TEST(Heap, Small) { free(keep(malloc(3000))); }
TEST(Heap, NeverFreed) { keep(malloc(50'000)); }

std::string journal;
TEST(Heap, InTailCall) { journal.append(4999, 'x'); }

struct Holder : testing::Test {
  std::vector<char> bytes = std::vector<char>(7000);
};
TEST_F(Holder, AllocatesInConstructor) { keep(bytes.data()); }

void die_after_work() {
  spin(1'000'000);
  keep(malloc(200'000));
  abort();
}
TEST(Death, Forked) { EXPECT_DEATH(die_after_work(), ""); }
TEST(Death, Threadsafe) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_DEATH(die_after_work(), "");
}

TEST(Child, KilledAtOnce) {
  const pid_t child = fork();
  if (child == 0) pause();
  kill(child, SIGTERM);
  wait(nullptr);
}
TEST(Child, WithoutEnvironment) {
  while (*environ != nullptr) unsetenv(std::string(*environ, strcspn(*environ, "=")).c_str());
  EXPECT_EXIT(exit(7), testing::ExitedWithCode(7), "");
}

// Each would fail after the other, in one process or with one temporary folder.
struct Isolated : testing::Test {
  static void SetUpTestSuite() { mkdir((testing::TempDir() + "shared").c_str(), 0700); }
};
int runs = 0;
void expect_to_be_first() {
  EXPECT_EQ(++runs, 1);
  EXPECT_FALSE(std::ifstream(testing::TempDir() + "shared/mark").is_open());
  EXPECT_TRUE(std::ofstream(testing::TempDir() + "shared/mark").is_open());
}
TEST_F(Isolated, One) { expect_to_be_first(); }
TEST_F(Isolated, Two) { expect_to_be_first(); }
