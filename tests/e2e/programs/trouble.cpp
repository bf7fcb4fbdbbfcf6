// Tests that go wrong, and set-up that does what the variable TROUBLE says.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string>
#include <thread>

#include "spin.h"

bool asked(const std::string& trouble) {
  return getenv("TROUBLE") != nullptr && getenv("TROUBLE") == trouble;
}

std::atomic<int> requests = -1;
bool start_helper() {
  requests = 0;
  std::thread([] {
    for (;; usleep(10'000)) requests = 0;
  }).detach();
  return true;
}
void use_helper() {
  if (requests >= 0) requests = 1;
  while (requests > 0) usleep(10'000);
}

struct Global : testing::Environment {
  void SetUp() override { ASSERT_FALSE(asked("global set-up")) << "no database"; }
  void TearDown() override { EXPECT_FALSE(asked("global tear-down")) << "left dirty"; }
};
static const bool has_helper = asked("static thread") && start_helper();
static const auto* const global = testing::AddGlobalTestEnvironment(new Global);

struct Suite : testing::Test {
  static void SetUpTestSuite() {
    if (asked("suite thread")) start_helper();
    if (asked("suite timer")) ualarm((signal(SIGALRM, SIG_IGN), 500'000), 500'000);
    if (asked("suite crash")) abort();
    ASSERT_FALSE(asked("suite set-up")) << "no fixtures";
  }
  static void TearDownTestSuite() { EXPECT_FALSE(asked("suite tear-down")) << "left dirty"; }
};
TEST_F(Suite, Works) {
  use_helper();
  spin(1'000'000);
}

static const pid_t first_process = getpid();
TEST(Fork, MindsIt) { EXPECT_EQ(getpid(), first_process); }

__attribute__((noinline)) void wait_for_ever() {
  for (;;) pause();
}

TEST(Bad, Fails) { FAIL() << "\x1b[31mwrong]]> <script>\xff" << '\0' << "answer"; }
TEST(Bad, FailsWithoutDescriptors) {
  const rlimit few{64, 64};
  setrlimit(RLIMIT_NOFILE, &few);
  while (dup(0) >= 0) {
  }
  ADD_FAILURE();
  for (int fd = 3; fd < 64; ++fd) close(fd);
}
TEST(Bad, Crashes) { raise(SIGSEGV); }
TEST(Bad, Exits) { exit(0); }
TEST(Bad, Hangs) {
  signal(SIGTERM, SIG_IGN);
  if (fork() == 0) setsid();
  wait_for_ever();
}
TEST(Bad, IsFollowedByAGoodOne) { spin(1'000'000); }
