// Costs that hardly show in the instructions. AMOUNT in the environment says how much of each.

#include <alloca.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

#include "spin.h"

namespace {

const long amount = std::strtol(std::getenv("AMOUNT"), nullptr, 10);
const int sink = open("/dev/null", O_WRONLY);

__attribute__((noinline)) void write_often(long times) {
  for (long i = 0; i < times; ++i) ASSERT_EQ(write(sink, "x", 1), 1);
}

__attribute__((noinline)) void write_once() { ASSERT_EQ(write(sink, "y", 1), 1); }

__attribute__((noinline)) void use_stack(long bytes) {
  keep(std::memset(keep(alloca(bytes)), 0, bytes));
}

// The first `random_turns` turns branch at random, and the others always go the same way.
__attribute__((noinline)) void branch(long random_turns) {
  unsigned long state = 1;
  for (long turn = 0; turn < 20000; ++turn) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    if ((state & static_cast<unsigned long>(turn - random_turns)) >> 63 != 0) spin(2);
  }
}

__attribute__((noinline)) void walk(long stride) {
  static std::vector<char> bytes(4 << 20);
  for (long i = 0; i < 20000; ++i) static_cast<volatile char&>(bytes[i * stride]) = 1;
}

// None of this belongs to a test.
class Costs : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    write_often(500);
    use_stack(3 << 20);
    branch(20000);
    walk(0);
  }
};

TEST_F(Costs, Nothing) {}

TEST_F(Costs, Writes) {
  write_once();
  write_often(amount);
}

TEST_F(Costs, WritesInAThread) {
  std::thread([] { write_often(amount); }).join();
}

TEST_F(Costs, Stack) { use_stack(amount * 96); }

TEST_F(Costs, StackOfAKilledChild) {
  if (fork() == 0) {
    use_stack(amount * 96);
    raise(SIGTERM);
  }
  ASSERT_GT(wait(nullptr), 0);
}

TEST_F(Costs, Branches) { branch(amount * 10); }
TEST_F(Costs, Misses) { walk(amount > 1000 ? 128 : 1); }

}  // namespace
