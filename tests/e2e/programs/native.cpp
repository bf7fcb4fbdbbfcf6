// Tests that behave differently under Valgrind.
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <array>
#include <cfenv>
#include <cfloat>
#include <csetjmp>
#include <csignal>
#include <vector>

#include "spin.h"

TEST(Differs, LongDouble) {
  volatile long double one = 1;
  EXPECT_TRUE(one + LDBL_EPSILON > one);
}
TEST(Differs, Rounding) {
  static volatile double one = 1, tiny = 1e-30;
  fesetround(FE_UPWARD);
  volatile double sum = one + tiny;
  EXPECT_TRUE(sum > one);
}
TEST(Differs, Nowhere) { FAIL(); }

TEST(Guard, LeavesItsHandler) {
  static sigjmp_buf back;
  static std::array<char, 65536> room;
  const stack_t other{room.data(), 0, room.size()};
  sigaltstack(&other, nullptr);
  struct sigaction action {};
  action.sa_handler = [](int) { siglongjmp(back, 1); };
  action.sa_flags = SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
  void* page = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (volatile int i = 0; i < 10; i = i + 1) {
    if (sigsetjmp(back, 1) == 0) *static_cast<volatile char*>(page) = 1;
  }
}

TEST(Warned, Syscall) { syscall(999); }
TEST(Warned, FlushToZero) { _mm_setcsr(_mm_getcsr() | 0x8000); }
TEST(Warned, OfNothing) {
  for (int i = 0; i < 400; ++i) keep(malloc(50'000));
  signal(SIGKILL, [](int) {});
  EXPECT_EQ(system("true"), 0);
}

__attribute__((noinline)) int descend(int levels) {
  std::array<volatile char, 1000> frame;
  frame[0] = 0;
  return levels > 0 ? descend(levels - 1) + frame[0] : 0;
}
TEST(Needs, Stack) { EXPECT_EQ(descend(30'000), 0); }

TEST(Needs, Threads) {
  static pthread_barrier_t all_started;
  std::vector<pthread_t> threads(600);
  pthread_barrier_init(&all_started, nullptr, threads.size());
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 64 << 10);
  const auto wait = [](void*) -> void* { return pthread_barrier_wait(&all_started), nullptr; };
  for (pthread_t& thread : threads) ASSERT_EQ(pthread_create(&thread, &small, wait, nullptr), 0);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
}

// Each failure leaves a character in a file, so that the runs can be counted.
struct Many : testing::TestWithParam<const char*> {};
TEST_P(Many, Fail) {
  if (getenv("RUNS") == nullptr) return;
  FILE* runs = fopen(getenv("RUNS"), "a");
  fputc(getenv("LD_PRELOAD") == nullptr ? 'n' : 'v', runs);
  fclose(runs);
  FAIL();
}
INSTANTIATE_TEST_SUITE_P(, Many, testing::Values("a", "b", "c", "d", "e", "f", "g"));
