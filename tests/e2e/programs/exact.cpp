// Each test runs a loop of 2,000,000 instructions.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "spin.h"

TEST(Loop, InBody) { spin(2'000'000); }

struct Built : testing::Test {
  Built() { spin(2'000'000); }
};
TEST_F(Built, InConstructor) {}

TEST(Loop, InThread) {
  std::thread([] { spin(2'000'000); }).join();
}

TEST(Loop, OverFork) {
  spin(500'000);
  if (fork() == 0) {
    spin(1'000'000);
    _exit(0);
  }
  wait(nullptr);
  spin(500'000);
}

// Calls through the PLT cost instructions of their own, which must stay where they were made.
__attribute__((noinline)) static void call_libc(int times) {
  for (int i = 0; i < times; ++i) free(keep(malloc(1)));
}

struct Prepared : testing::Test {
  static void SetUpTestSuite() { call_libc(100'000); }
};
TEST_F(Prepared, AfterCallsInTheSetUp) {
  call_libc(1);
  spin(2'000'000);
}
