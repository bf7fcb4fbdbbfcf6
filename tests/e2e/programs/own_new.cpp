// One block of 1,000,000 bytes from a replaced operator new, which takes it from malloc with some
// padding or, given an argument, from an array.
#include <array>
#include <cstdlib>
#include <new>

#include "spin.h"

static std::array<char, 1 << 21> arena;
static bool from_arena = false;

__attribute__((noinline)) void* operator new[](std::size_t bytes) {
  return from_arena ? arena.data() : malloc(bytes + 4096);
}
__attribute__((noinline)) void operator delete[](void* block) noexcept {
  if (!from_arena) free(block);
}

int main(int count, char**) {
  from_arena = count > 1;
  operator delete[](keep(operator new[](1'000'000)));
  try {
    operator delete(keep(operator new (std::size_t{1} << 60)));
  } catch (const std::bad_alloc&) {
    return operator new (std::size_t{1} << 60, std::nothrow) == nullptr ? 0 : 1;
  }
  return 1;
}
