// Stands in for a GoogleTest that was built on Abseil. Nothing but the namespaces tells whose code
// a function is, so this needs neither library's source.
#include <gtest/gtest.h>

#include <cstdlib>

#include "spin.h"

namespace absl {
__attribute__((noinline)) void copy_flag() { free(keep(malloc(100))); }
__attribute__((always_inline)) inline void copy_inline() { free(keep(malloc(100))); }
}  // namespace absl

namespace testing {
__attribute__((noinline)) void save_flags(void (*callback)()) {
  absl::copy_flag();
  absl::copy_inline();
  if (callback != nullptr) callback();
  keep(&callback);
}
}  // namespace testing

TEST(Calls, Framework) { testing::save_flags(nullptr); }
TEST(Calls, Library) {
  absl::copy_flag();
  absl::copy_inline();
}
TEST(Calls, Both) {
  testing::save_flags(nullptr);
  absl::copy_flag();
}
__attribute__((noinline)) static void callback() {
  absl::copy_flag();
  free(keep(malloc(100)));
  keep(&errno);
}
TEST(Calls, Back) { testing::save_flags(callback); }
