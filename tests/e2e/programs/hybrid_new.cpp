// An operator new that takes small blocks from malloc, and large ones from a static pool.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <new>

#include "spin.h"

#ifndef INLINING
#define INLINING noinline
#endif

alignas(64) static std::array<char, 64 << 20> pool;
static std::size_t used = 0;

__attribute__((always_inline)) static inline void* take(std::size_t bytes) {
  if (bytes < 1'000'000) return aligned_alloc(64, bytes);
  used += bytes;
  return &pool.at(used - bytes);
}

__attribute__((INLINING)) void* operator new(std::size_t bytes) { return take(bytes); }
__attribute__((INLINING)) void* operator new(std::size_t bytes, std::align_val_t) {
  return take(bytes);
}
void operator delete(void* block) noexcept {
  if (block < pool.begin() || block >= pool.end()) free(block);
}
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }

TEST(Pool, Plain) { keep(operator new(8'000'000)); }
TEST(Pool, Array) { keep(operator new[](8'000'000, std::nothrow)); }
TEST(Pool, Aligned) { keep(operator new (8'000'000, std::align_val_t{64})); }
TEST(Pool, Reused) {
  for (int i = 0; i < 3; ++i, used = 0) keep(operator new(8'000'000));
}
TEST(Malloc, Small) { keep(operator new(900'000)); }
