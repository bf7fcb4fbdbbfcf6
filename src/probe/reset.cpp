// Puts glibc's heap and the simulated caches into one known state, so that callgrind's counts do
// not depend on what ran earlier, on the program's size or on its path.

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

// Each phase gets a heap of its own at a fixed address. It lies below the main stack, or callgrind
// would take a switch to a fiber's stack on the heap for a return from every function.
constexpr std::uintptr_t first_heap_address = arch::unused_address;
constexpr std::uintptr_t heap_bytes = 0x4'0000'0000;
char* heap_start = nullptr;
char* heap_break = nullptr;
// As under plain Valgrind, the break grows this far and malloc then goes on with mmap. The layout
// that results decides a large heap's last-level misses, which should match callgrind's own.
constexpr std::intptr_t break_bytes = 8 << 20;
char* next_mapping = nullptr;
bool break_was_refused = false;

// Allocates blocks of one size, and never frees them, until malloc takes them from the new heap.
void exhaust_old_heap(std::size_t bytes) {
  for (int i = 0; i < (1 << 24); ++i) {
    char* volatile block = static_cast<char*>(malloc(bytes));
    if (block == nullptr || (block >= heap_start && block < heap_start + heap_bytes)) return;
  }
}

void start_new_heap(Phase phase) {
  static int is_glibc = -1;
  if (is_glibc < 0) {
    is_glibc =
        dlsym(RTLD_DEFAULT, "malloc") == dlvsym(RTLD_NEXT, "malloc", arch::malloc_version) ? 1 : 0;
  }
  // Only the main thread's arena grows through sbrk.
  if (is_glibc == 0 || gettid() != getpid()) return;
  const auto address = first_heap_address + static_cast<std::uintptr_t>(phase) * heap_bytes;
  if (reinterpret_cast<std::uintptr_t>(heap_start) >= address) return;
  heap_start = heap_break = reinterpret_cast<char*>(address);  // NOLINT(performance-no-int-to-ptr)
  next_mapping = heap_start + 2 * break_bytes;

  constexpr std::size_t large = 64 << 10;
  exhaust_old_heap(large);
  for (std::size_t bytes = 1032; bytes >= 24; bytes -= 16)
    exhaust_old_heap(bytes);  // tcache's sizes
  // The free top's size still depends on the old heap's, until it is cut and grown again.
  malloc_trim(0);
  void* volatile block = malloc(large);
  free(block);
  // When massif counts pages, the test must not find free pages that are already mapped.
  if (state.mode.meter == Meter::pages) malloc_trim(0);
}

// Callgrind predicts a conditional branch with a counter of two bits, which it picks by the last 7
// outcomes and 7 bits of the address. Three branches that are not taken make any counter 0. It
// predicts an indirect jump by the last target at an address with the same 9 bits.
__attribute__((noinline)) void reset_branch_predictor() {
  constexpr unsigned long histories = 128;
  constexpr unsigned long turns_for_each = 3UL * 128;
  for (unsigned long turn = 0; turn < histories * turns_for_each; ++turn)
    arch::branch_at(turn % 512, turn / turns_for_each);
}

}  // namespace

void* map_pages(char* address, std::size_t bytes, int protection) {
  void* pages = mmap(
      address, bytes, protection,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != nullptr ? MAP_FIXED : 0), -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void reset_heap_and_caches(Phase phase) {
  if (state.mode.meter == Meter::heap || state.mode.meter == Meter::stacks) return;
  start_new_heap(phase);
  if (state.mode.measures_branches && phase == Phase::test) reset_branch_predictor();
  // The caches are empty when instrumentation starts, so a whole program needs a flush only if it
  // may be forked, or after that reset.
  if (state.mode.meter != Meter::pages &&
      (state.mode.scope != Scope::whole || state.mode.asks_before_main ||
       state.mode.measures_branches))
    flush_caches(phase);
}

// The cost of libc's string routines depends on where in a page their input lies.
char** copy_to_fresh_pages(char* const* strings) {
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (; strings[count] != nullptr; ++count) {
    for (const char* at = strings[count]; ++bytes, *at != '\0'; ++at) {
    }
  }
  // Each string starts a cache line, so one's length does not shift the next within its line.
  auto** copies =
      static_cast<char**>(map_pages(nullptr, (count + 1) * sizeof(char*), PROT_READ | PROT_WRITE));
  auto* text =
      static_cast<char*>(map_pages(nullptr, bytes + count * 128 + 1, PROT_READ | PROT_WRITE));
  if (copies == nullptr || text == nullptr) return const_cast<char**>(strings);
  for (std::size_t i = 0, at = 0; i < count; ++i, at = (at + 128) & ~127UL) {
    copies[i] = text + at;
    for (const char* from = strings[i]; *from != '\0'; ++from) text[at++] = *from;
  }
  return copies;
}

// Moves the break into the current phase's heap. When the break jumps, malloc assumes that other
// code has claimed the memory in between, and continues at the new address.
GRINDGATE_EXPORT void* I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, sbrk)(std::intptr_t change) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  void* old_break = heap_break;
  if (heap_start == nullptr) {
    CALL_FN_W_W(old_break, original, change);
    return old_break;
  }
  break_was_refused = change > heap_start + break_bytes - heap_break;
  if (break_was_refused || change < heap_start - heap_break) return MAP_FAILED;
  const auto page_after = [](char* place) {
    return heap_start +
           (place - heap_start + arch::page_bytes - 1) / arch::page_bytes * arch::page_bytes;
  };
  char* const mapped = page_after(heap_break);
  char* const wanted = page_after(heap_break + change);
  if (wanted < mapped) raw_syscall(SYS_munmap, reinterpret_cast<long>(wanted), mapped - wanted);
  if (wanted > mapped && map_pages(mapped, wanted - mapped, PROT_READ | PROT_WRITE) == nullptr)
    return MAP_FAILED;
  heap_break += change;
  state.start_up_heap = {heap_start, heap_break};
  return old_break;
}

// When sbrk fails, malloc calls mmap instead. That mapping also gets a fixed address.
GRINDGATE_EXPORT void* I_WRAP_SONAME_FNNAME_ZU(libcZdsoZa, mmap)(void* address, std::size_t bytes,
                                                                 long protection, long flags,
                                                                 long fd, long offset) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  const bool replaces_sbrk =
      break_was_refused && address == nullptr &&
      static_cast<int>(flags) == (MAP_PRIVATE | MAP_ANONYMOUS) && bytes % arch::page_bytes == 0 &&
      bytes < static_cast<std::size_t>(heap_start + heap_bytes - next_mapping);
  break_was_refused = false;
  if (replaces_sbrk) {
    address = std::exchange(next_mapping, next_mapping + bytes);
    flags |= MAP_FIXED;
  }
  void* pages = nullptr;
  CALL_FN_W_6W(pages, original, address, bytes, protection, flags, fd, offset);
  return pages;
}

}  // namespace grindgate::probe
