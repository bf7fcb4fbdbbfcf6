// Tests that leave a file or a thread behind, and similar ones that do not.
#include <gtest/gtest.h>
#include <unistd.h>

#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <future>
#include <mutex>
#include <thread>

#include "spin.h"

namespace {

namespace fs = std::filesystem;

TEST(Files, Cache) {
  if (!std::ifstream("index.cache")) std::ofstream("index.cache") << 1;
}
TEST(Files, Marker) {
  if (!fs::exists("marker")) fs::create_directory("marker");
}
TEST(Files, Log) { std::ofstream("test.log", std::ios::app) << 1; }
TEST(Files, Renamed) {
  const std::string draft = "draft" + std::to_string(getpid());
  std::ofstream(draft) << 1;
  fs::rename(draft, "published");
}

TEST(Tidy, Temporary) { std::ofstream(fs::temp_directory_path() / "file") << 1; }
TEST(Tidy, Removed) {
  const std::string name = "scratch" + std::to_string(getpid());
  std::ofstream(name) << 1;
  fs::remove(name);
}
TEST(Tidy, Input) { ASSERT_TRUE(std::fstream("input.txt") && fs::exists(".")); }
TEST(Tidy, Device) { std::ofstream("/dev/null") << std::ifstream("/proc/self/stat").rdbuf(); }
TEST(Tidy, Joined) {
  for (int i = 0; i < 20; ++i) std::thread([] {}).join();
}
TEST(Tidy, IdlePool) {
  auto* done = new std::promise<void>;
  std::thread([done] {
    done->set_value();
    std::promise<void> never;
    never.get_future().wait();
  }).detach();
  done->get_future().wait();
}
TEST(Tidy, OpenMp) {
  int sum = 0;
#pragma omp parallel for num_threads(4) reduction(+ : sum)
  for (int i = 0; i < 100; ++i) sum += i;
  ASSERT_EQ(sum, 4950);
}

TEST(Threads, Sleeping) {
  std::thread([] { sleep(1000); }).detach();
}
TEST(Threads, Busy) {
  std::thread([] {
    for (;;) keep(&errno);
  }).detach();
}
TEST(Threads, Periodic) {
  std::thread([] {
    std::promise<void> never;
    never.get_future().wait_for(std::chrono::hours(1));
  }).detach();
}

}  // namespace
