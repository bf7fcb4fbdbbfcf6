// Replaces the allocator, so that massif sees only the blocks allocated inside the region. All
// other blocks come from a side arena that massif does not see. Massif's peak, trees and totals are
// then the test's own, and the program's start-up needs no stack traces.

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <valgrind/valgrind.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

#include "probe/probe.h"
#include "probe/untracked.h"

// Weak, since a C program has neither.
extern "C" __attribute__((weak)) std::new_handler current_new_handler() asm(
    "_ZSt15get_new_handlerv");
extern "C" __attribute__((weak)) void throw_bad_alloc() asm("_ZSt17__throw_bad_allocv");

namespace grindgate::probe {
namespace {

// libc's allocator, which massif has replaced. Asking for a version skips others, such as jemalloc.
struct Libc {
  decltype(&::malloc) malloc;
  decltype(&::memalign) memalign;
  decltype(&::realloc) realloc;
  decltype(&::free) free;
  decltype(&::malloc_usable_size) malloc_usable_size;
} libc;

__attribute__((constructor(101))) void find_libc() {
  const auto find = [](auto& function, const char* name) {
    function = reinterpret_cast<std::decay_t<decltype(function)>>(
        dlvsym(RTLD_NEXT, name, arch::malloc_version));
  };
  find(libc.malloc, "malloc");
  find(libc.memalign, "memalign");
  find(libc.realloc, "realloc");
  find(libc.free, "free");
  find(libc.malloc_usable_size, "malloc_usable_size");
}

// This lies just before each address that the side arena returns. The block has 2^order bytes.
struct Header {
  char* block;
  std::size_t order;
};
constexpr std::size_t arena_bytes = 16UL << 30;
char* arena = nullptr;
std::size_t arena_used = 0;
std::array<char*, 64> free_blocks;
unsigned long region_blocks = 0;
unsigned long next_stack_check = protocol::most_whole_stacks;

struct AllocatorLock {
  AllocatorLock() {
    while (state.allocator_lock.test_and_set()) sched_yield();
  }
  ~AllocatorLock() { state.allocator_lock.clear(); }
};

bool is_in_side_arena(const void* memory) {
  return arena != nullptr && memory >= arena && memory < arena + arena_bytes;
}

Header& header_of(void* memory) { return static_cast<Header*>(memory)[-1]; }

void* side_allocate(std::size_t bytes, std::size_t alignment) {
  if (bytes > arena_bytes || alignment > arena_bytes) return nullptr;
  const std::size_t order = std::bit_width(bytes + alignment);
  const AllocatorLock lock;
  if (arena == nullptr) {
    void* pages = mmap(nullptr, arena_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    arena = static_cast<char*>(pages);
  }
  char* block = free_blocks[order];
  if (block != nullptr) {
    free_blocks[order] = *reinterpret_cast<char**>(block);
  } else {
    if ((1UL << order) > arena_bytes - arena_used) return nullptr;
    block = arena + arena_used;
    arena_used += 1UL << order;
    state.start_up_heap = {arena, arena_used};
  }
  char* memory = block + alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
  header_of(memory) = {block, order};
  return memory;
}

__attribute__((always_inline)) inline bool is_measured_here() {
  return state.in_region && !state.paused &&
         (state.paused_thread == 0 || state.paused_thread != pthread_self());
}

// Massif pads a block by less than its size, and adds heap_admin's 1,024 bytes at most.
void raise_heap_bound(std::size_t bytes) {
  state.heap_bound = std::min(state.heap_bound + 2 * bytes + 1024, 1UL << 40);
}

// Inlined, so that massif finds only functions that it knows as allocators at the top of a stack.
__attribute__((always_inline)) inline void* allocate(std::size_t bytes,
                                                     std::size_t alignment = 16) {
  void* memory = nullptr;
  alignment = std::bit_ceil(std::clamp<std::size_t>(alignment, 16, arena_bytes));
  if (!is_measured_here()) {
    memory = side_allocate(bytes, alignment);
  } else if (bytes < (1UL << 40)) {  // massif aborts on some sizes that can only fail
    if (++region_blocks >= next_stack_check) next_stack_check = limit_stacks(region_blocks);
    raise_heap_bound(bytes + alignment);
    memory = alignment == 16 ? libc.malloc(bytes) : libc.memalign(alignment, bytes);
  }
  if (memory == nullptr) errno = ENOMEM;
  return memory;
}

__attribute__((always_inline)) inline void* allocate_or_throw(std::size_t bytes,
                                                              std::size_t alignment = 16) {
  for (;;) {
    if (void* memory = allocate(bytes, alignment)) return memory;
    const auto handler = current_new_handler != nullptr ? current_new_handler() : abort;
    (handler != nullptr ? handler : throw_bad_alloc)();
  }
}

// Massif records the stack of each free, and prints two trees of them that no figure needs.
__attribute__((noinline)) void free_without_stack(void* memory) {
  arch::end_stack_traces_here();
  libc.free(memory);
  asm volatile("");  // a tail call would leave no frame
}

int add_static_memory(dl_phdr_info* object, std::size_t, void*) {
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const std::uintptr_t begin = object->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
      run_natively([&] { untracked::add_static_memory({begin, begin + segment.p_memsz}); });
  }
  return 0;
}

// Calls one of the forms of the program's own operator new, and counts a block from a pool.
void* watch_own_new(OrigFn original, std::size_t bytes, long second, long third, bool is_basic) {
  const auto before = region_blocks;
  void* memory = nullptr;
  CALL_FN_W_WWW(memory, original, bytes, second, third);
  if (!state.in_region) return memory;
  state.own_new_ran |= is_basic && is_measured_here();
  // A failed call may have allocated only its exception.
  state.own_new_used_malloc |= memory != nullptr && region_blocks != before;
  static void* marks = nullptr;
  if (marks == nullptr) {
    marks = mmap(nullptr, untracked::marks_bytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    dl_iterate_phdr(add_static_memory, nullptr);
  }
  if (!is_measured_here() || memory == nullptr || marks == MAP_FAILED) return memory;
  run_natively([&] {
    const auto begin = reinterpret_cast<std::uintptr_t>(memory);
    untracked::add_block({begin, begin + bytes}, is_in_side_arena(memory),
                         static_cast<unsigned char*>(marks));
  });
  return memory;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
GRINDGATE_EXPORT void* malloc(std::size_t bytes) noexcept { return allocate(bytes); }
GRINDGATE_EXPORT void* valloc(std::size_t bytes) noexcept {
  return allocate(bytes, arch::page_bytes);
}
GRINDGATE_EXPORT void* pvalloc(std::size_t bytes) noexcept {
  return allocate((bytes + arch::page_bytes - 1) & ~(arch::page_bytes - 1), arch::page_bytes);
}
GRINDGATE_EXPORT void* memalign(std::size_t alignment, std::size_t bytes) noexcept {
  return allocate(bytes, alignment);
}
GRINDGATE_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return allocate(bytes, alignment);
}

GRINDGATE_EXPORT int posix_memalign(void** result, std::size_t alignment,
                                    std::size_t bytes) noexcept {
  if ((alignment & (alignment - 1)) != 0 || alignment < sizeof(void*)) return EINVAL;
  void* memory = allocate(bytes, alignment);
  if (memory == nullptr) return ENOMEM;
  *result = memory;
  return 0;
}

GRINDGATE_EXPORT void* calloc(std::size_t count, std::size_t size) noexcept {
  std::size_t bytes = 0;
  void* memory = allocate(__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
  return memory == nullptr ? nullptr : memset(memory, 0, bytes);
}

GRINDGATE_EXPORT void free(void* memory) noexcept {
  if (memory == nullptr) return;
  // Where stacks count, the extra frame would too.
  if (!is_in_side_arena(memory))
    return state.mode.meter == Meter::stacks ? libc.free(memory) : free_without_stack(memory);
  const auto [block, order] = header_of(memory);
  const AllocatorLock lock;
  *reinterpret_cast<char**>(block) = free_blocks[order];
  free_blocks[order] = block;
}

GRINDGATE_EXPORT std::size_t malloc_usable_size(void* memory) noexcept {
  if (!is_in_side_arena(memory)) return libc.malloc_usable_size(memory);
  const auto [block, order] = header_of(memory);
  return block + (1UL << order) - static_cast<char*>(memory);
}

GRINDGATE_EXPORT void* realloc(void* memory, std::size_t bytes) noexcept {
  if (memory == nullptr) return allocate(bytes);
  if (state.in_region && !is_in_side_arena(memory)) {
    raise_heap_bound(bytes);
    const std::size_t held = libc.malloc_usable_size(memory);
    if (bytes == 0 || bytes > held || held - bytes < 16) return libc.realloc(memory, bytes);
    // Massif's own realloc would go on counting the bytes that this one gives back.
    VALGRIND_RESIZEINPLACE_BLOCK(memory, held, bytes, 0);
    return memory;
  }
  void* moved = bytes == 0 ? nullptr : allocate(bytes);
  if (moved != nullptr) memcpy(moved, memory, std::min(bytes, malloc_usable_size(memory)));
  if (moved != nullptr || bytes == 0) free(memory);
  return moved;
}

// Massif replaces the rest too, where libc has them, and would not know the side arena's blocks.
GRINDGATE_EXPORT void* reallocarray(void* memory, std::size_t count, std::size_t size) noexcept {
  std::size_t bytes = 0;
  if (!__builtin_mul_overflow(count, size, &bytes)) return realloc(memory, bytes);
  errno = ENOMEM;
  return nullptr;
}
GRINDGATE_EXPORT void cfree(void* memory) noexcept { free(memory); }
GRINDGATE_EXPORT void free_sized(void* memory, std::size_t) noexcept { free(memory); }
GRINDGATE_EXPORT void free_aligned_sized(void* memory, std::size_t, std::size_t) noexcept {
  free(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// A program's own operator new runs unchanged. Massif cannot see the blocks that it does not take
// from malloc, so the probe watches every form of it.
// NOLINTBEGIN(bugprone-macro-parentheses): it defines a function, and is no expression
#define GRINDGATE_WATCH_NEW(name, is_basic)                                                  \
  GRINDGATE_EXPORT void* I_WRAP_SONAME_FNNAME_ZU(NONE, name)(std::size_t bytes, long second, \
                                                             long third) {                   \
    OrigFn original;                                                                         \
    VALGRIND_GET_ORIG_FN(original);                                                          \
    return watch_own_new(original, bytes, second, third, is_basic);                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
GRINDGATE_WATCH_NEW(_Znwm, true)
GRINDGATE_WATCH_NEW(_Znam, true)
GRINDGATE_WATCH_NEW(_ZnwmRKSt9nothrow_t, false)
GRINDGATE_WATCH_NEW(_ZnamRKSt9nothrow_t, false)
GRINDGATE_WATCH_NEW(_ZnwmSt11align_val_t, false)
GRINDGATE_WATCH_NEW(_ZnamSt11align_val_t, false)
GRINDGATE_WATCH_NEW(_ZnwmSt11align_val_tRKSt9nothrow_t, false)
GRINDGATE_WATCH_NEW(_ZnamSt11align_val_tRKSt9nothrow_t, false)

}  // namespace grindgate::probe

// Massif replaces libstdc++'s operators, which would bypass the side arena. As the standard says,
// each form is built on a basic one, which a program may have replaced alone.
using grindgate::probe::allocate_or_throw;
using Alignment = std::align_val_t;
using Nothrow = const std::nothrow_t&;

// Weak, like the two functions at the top.
asm(".weak __gxx_personality_v0, __cxa_begin_catch, __cxa_end_catch, _Unwind_Resume, "
    "_ZSt9terminatev");

__attribute__((always_inline)) static inline void* or_null(auto allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

// clang-format off
void* operator new(std::size_t n) { return allocate_or_throw(n); }
void* operator new(std::size_t n, Alignment a) { return allocate_or_throw(n, std::size_t(a)); }
void* operator new[](std::size_t n) { return operator new(n); }
void* operator new[](std::size_t n, Alignment a) { return operator new(n, a); }
void* operator new(std::size_t n, Nothrow) noexcept { return or_null([=] { return operator new(n); }); }
void* operator new[](std::size_t n, Nothrow) noexcept { return or_null([=] { return operator new[](n); }); }
void* operator new(std::size_t n, Alignment a, Nothrow) noexcept { return or_null([=] { return operator new(n, a); }); }
void* operator new[](std::size_t n, Alignment a, Nothrow) noexcept { return or_null([=] { return operator new[](n, a); }); }
void operator delete(void* p) noexcept { free(p); }
void operator delete(void* p, Alignment) noexcept { free(p); }
void operator delete(void* p, std::size_t) noexcept { operator delete(p); }
void operator delete(void* p, Nothrow) noexcept { operator delete(p); }
void operator delete(void* p, std::size_t, Alignment a) noexcept { operator delete(p, a); }
void operator delete(void* p, Alignment a, Nothrow) noexcept { operator delete(p, a); }
void operator delete[](void* p) noexcept { operator delete(p); }
void operator delete[](void* p, std::size_t) noexcept { operator delete[](p); }
void operator delete[](void* p, Nothrow) noexcept { operator delete[](p); }
void operator delete[](void* p, Alignment a) noexcept { operator delete(p, a); }
void operator delete[](void* p, std::size_t, Alignment a) noexcept { operator delete[](p, a); }
void operator delete[](void* p, Alignment a, Nothrow) noexcept { operator delete[](p, a); }
// clang-format on
