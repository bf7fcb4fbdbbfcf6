// Tests that all run the same code. Each appends to the file "translated" whether Valgrind had to
// translate that code for it.

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <fstream>
#include <string>

static volatile int runs = 0;

extern "C" __attribute__((noipa)) int shared_function() {
  runs = runs + 1;
  return 1;
}

static void report_translation() {
  if (getenv("REPORT") == nullptr) return;
  const std::string directory = strstr(getenv("GRINDGATE_PROBE"), "dir=") + 4;
  std::ifstream log(directory + "/log." + std::to_string(getpid()) + ".000");
  std::string text;
  std::getline(log, text, '\0');
  std::ofstream("translated", std::ios::app) << (text.find(" shared_function") != text.npos);
}

#define SHARING_TEST(suite, name)    \
  TEST(suite, name) {                \
    ASSERT_EQ(runs, 0);              \
    ASSERT_EQ(shared_function(), 1); \
    report_translation();            \
  }
SHARING_TEST(First, A)
SHARING_TEST(First, B)
SHARING_TEST(First, C)
SHARING_TEST(Second, A)
SHARING_TEST(Second, B)

#ifdef PATCHES
TEST(Third, Patches) {
  const auto address = reinterpret_cast<std::uintptr_t>(shared_function);
  ASSERT_EQ(mprotect(reinterpret_cast<void*>(address & ~4095UL), 8192,
                     PROT_READ | PROT_WRITE | PROT_EXEC),
            0);
  memcpy(reinterpret_cast<void*>(address), "\x31\xc0\xc3", 3);  // return 0
  EXPECT_EQ(shared_function(), 0);
}
#endif
