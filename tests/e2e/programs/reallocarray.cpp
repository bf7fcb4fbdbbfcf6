// Each test allocates 1,000 bytes, after a set-up that used reallocarray.
#include <gtest/gtest.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>

#include "spin.h"

struct Array : testing::Test {
  static void SetUpTestSuite() {
    free(keep(reallocarray(nullptr, 5'000'000, 1)));
    keep(reallocarray(nullptr, 5'000'000, 1));
    early = reallocarray(malloc(8), 100, 8);
    ASSERT_NE(early, nullptr);
  }
  static inline void* early = nullptr;
};

TEST_F(Array, Malloc) { free(keep(malloc(1000))); }
TEST_F(Array, GrowsAnEarlierBlock) { free(keep(reallocarray(early, 125, 8))); }
TEST_F(Array, Overflows) {
  volatile std::size_t count = SIZE_MAX / 2;
  void* block = keep(reallocarray(nullptr, 125, 8));
  ASSERT_TRUE(reallocarray(block, count, 4) == nullptr && errno == ENOMEM);
  free(block);
}
