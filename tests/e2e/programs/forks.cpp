// Work whose figures would show what a fork has kept from its server. Variables make the set-up
// start many threads, leave a daemon, or signal its process group.
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "spin.h"

namespace {

constexpr int table_lines = 1000;
alignas(4096) std::array<std::array<volatile char, 64>, table_lines> table;

// Valgrind drops a load whose value is unused.
void read_table() {
  long sum = 0;
  for (auto& line : table) sum += line[0];
  spin(2 + sum);
}

void run_threads() {
  static pthread_barrier_t all_started;
  std::array<pthread_t, 40> threads;
  pthread_barrier_init(&all_started, nullptr, threads.size());
  const auto work = [](void*) -> void* {
    pthread_barrier_wait(&all_started);
    spin(100'000);
    return nullptr;
  };
  for (pthread_t& thread : threads) pthread_create(&thread, nullptr, work, nullptr);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
}

bool maybe_run_threads(const char* place) {
  if (getenv(place) != nullptr) run_threads();
  return true;
}

const bool initialised = maybe_run_threads("THREADS_AT_START");

struct Table : testing::Test {
  static void SetUpTestSuite() {
    maybe_run_threads("THREADS_IN_SUITE");
    read_table();
  }
};
TEST_F(Table, Untouched) {}
TEST_F(Table, ReadOnce) { read_table(); }
TEST_F(Table, ReadTwice) {
  read_table();
  read_table();
}

TEST(Threads, Many) { run_threads(); }
// If the child dies early, this waits for ever.
TEST(Threads, ManyInAChild) {
  std::array<int, 2> ends;
  char byte = 0;
  ASSERT_EQ(pipe(ends.data()), 0);
  if (fork() == 0) {
    run_threads();
    _exit(write(ends[1], &byte, 1) == 1 ? 0 : 1);
  }
  EXPECT_EQ(read(ends[0], &byte, 1), 1);
  wait(nullptr);
}
TEST(Threads, None) { spin(100'000); }

// The daemon is no child of this process, and ends once this process and its forks have.
void leave_daemon() {
  std::array<int, 2> ends;
  if (pipe(ends.data()) != 0) abort();
  if (const pid_t child = fork(); child != 0) return static_cast<void>(waitpid(child, nullptr, 0));
  close(ends[1]);
  char byte = 0;
  _exit(fork() == 0 ? static_cast<int>(read(ends[0], &byte, 1)) : 0);
}

}  // namespace

int main(int count, char** arguments) {
  for (int i = 1; i < count; ++i) keep(strstr(arguments[i], "the cost depends on the address"));
  void* page = mmap(nullptr, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  spin(2 + 2 * (reinterpret_cast<long>(page) / 4096 % 1000));
  if (getenv("SIGNAL") != nullptr && signal(SIGTERM, SIG_IGN) != SIG_ERR) kill(0, SIGTERM);
  if (getenv("DAEMON") != nullptr) leave_daemon();
  testing::InitGoogleTest(&count, arguments);
  return RUN_ALL_TESTS();
}
