// Measures how deep the main thread's stack gets. The unused stack is filled with a pattern, and
// the lowest word that has lost it marks the peak.

#include <alloca.h>

#include <algorithm>
#include <cstdint>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

constexpr std::uint64_t pattern = 0xa5c3'5a3c'a5c3'5a3c;
// The stack is grown by this much first. Pages that it gains later have no pattern, so a deeper
// peak is rounded up to a whole page. It is half the smallest stack that the config allows.
constexpr std::size_t filled_bytes = 512 << 10;
// The frames of the functions below, which are in use while the stack is filled.
constexpr std::size_t own_bytes = 256;

// The depth is counted from here. It is null if the region opened on some other stack.
char* start = nullptr;

// Valgrind maps the stack's pages as they are needed, and maps nothing just below them.
std::uint64_t* lowest_mapped_word() {
  char* page =
      state.stack_top - reinterpret_cast<std::uintptr_t>(state.stack_top) % arch::page_bytes;
  unsigned char is_resident = 0;
  while (raw_syscall(SYS_mincore, reinterpret_cast<long>(page - arch::page_bytes), 1,
                     reinterpret_cast<long>(&is_resident)) == 0)
    page -= arch::page_bytes;
  return reinterpret_cast<std::uint64_t*>(page);
}

__attribute__((noinline)) void grow_stack() {
  *static_cast<volatile char*>(alloca(filled_bytes)) = 0;
}

}  // namespace

void watch_stack(std::size_t skipped_bytes) {
  if (!state.mode.measures_stack) return;
  start = static_cast<char*>(__builtin_frame_address(0));
  run_natively([] {
    if (start < reinterpret_cast<char*>(lowest_mapped_word()) || start > state.stack_top)
      start = nullptr;
  });
  if (start == nullptr) return;
  grow_stack();
  run_natively([] {
    std::fill(lowest_mapped_word(), reinterpret_cast<std::uint64_t*>(start - own_bytes), pattern);
  });
  start -= skipped_bytes;
}

void report_stack() {
  if (!state.mode.measures_stack || start == nullptr) return;
  run_natively([] {
    const auto* word = lowest_mapped_word();
    while (*word == pattern) ++word;
    send_event(Event::stack,
               ShortText().number(start - reinterpret_cast<const char*>(word)).c_str());
  });
}

}  // namespace grindgate::probe
