// Watches the calls that take memory from the kernel, and the libraries that are loaded late, for
// memory that massif cannot see. These are symbols and not Valgrind's wrappers, so libc's calls to
// itself, such as those for thread stacks and locales, pass them by.

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <cstdint>

#include "probe/probe.h"
#include "probe/untracked.h"

// The linker defines these as the ends of the probe's own code.
extern "C" const char probe_begin asm("__ehdr_start");
extern "C" const char probe_end asm("__etext");
asm(".hidden __ehdr_start, __etext");

// The definition that the probe's own hides.
#define GRINDGATE_NEXT(name)                             \
  [] {                                                   \
    static void* next = nullptr;                         \
    if (next == nullptr) next = dlsym(RTLD_NEXT, #name); \
    return reinterpret_cast<decltype(&::name)>(next);    \
  }()

namespace grindgate::probe {
namespace {

using untracked::pages_of;

// A shared replacement for malloc, such as jemalloc. The probe runs in its place, so what it maps
// when it starts up is never used.
const void* replaced_allocator = nullptr;
const link_map* last_linked_library = nullptr;

const void* object_at(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

__attribute__((constructor(101))) void look_at_libraries() {
  void* next = dlsym(RTLD_NEXT, "malloc");
  if (next != dlvsym(RTLD_NEXT, "malloc", arch::malloc_version))
    replaced_allocator = object_at(next);
  for (const link_map* map = _r_debug.r_map; map != nullptr; map = map->l_next)
    last_linked_library = map;
}

bool is_program_code(const void* caller) {
  return (caller < &probe_begin || caller >= &probe_end) &&
         (replaced_allocator == nullptr || object_at(caller) != replaced_allocator);
}

bool is_memory_file(int fd) {
  std::array<char, 16> path;
  path[std::max(path_of_descriptor(fd, std::span(path).first(path.size() - 1)), 0L)] = '\0';
  return after_prefix(path.data(), "/memfd:") != nullptr ||
         after_prefix(path.data(), "/dev/shm/") != nullptr ||
         after_prefix(path.data(), "/dev/zero") != nullptr;
}

void note_mmap(const void* caller, void* pages, std::size_t bytes, long protection, long flags,
               long fd) {
  if (pages == MAP_FAILED || !is_program_code(caller)) return;
  run_natively([&] {
    if ((flags & MAP_ANONYMOUS) == 0 && !is_memory_file(static_cast<int>(fd)))
      return untracked::remove_mapping(pages_of(pages, bytes));
    untracked::add_mapping(pages_of(pages, bytes), protection != PROT_NONE,
                           (flags & MAP_NORESERVE) != 0);
  });
}

void note_munmap(void* pages, std::size_t bytes) {
  run_natively([&] { untracked::remove_mapping(pages_of(pages, bytes)); });
}

void note_mremap(void* from, std::size_t old_bytes, void* to, std::size_t bytes) {
  if (to == MAP_FAILED) return;
  run_natively([&] { untracked::move_mapping(pages_of(from, old_bytes), pages_of(to, bytes)); });
}

void note_break(const void* caller, void* before, void* after) {
  if (!is_program_code(caller)) return;
  const std::uintptr_t from = pages_of(before, 0).end;
  const std::uintptr_t to = pages_of(after, 0).end;
  run_natively([&] {
    if (to > from) untracked::add_mapping({from, to}, true, false);
    if (to < from) untracked::remove_mapping({to, from});
  });
}

void report_late_libraries() {
  if (!state.active || last_linked_library == nullptr) return;
  run_natively([] {
    for (const link_map* map = last_linked_library->l_next; map != nullptr; map = map->l_next) {
      send_event(Event::library, map->l_name);
      LongText text;
      text.number(map->l_addr) << ' ' << map->l_name;
      send_event(Event::object, text.c_str());
    }
  });
}

}  // namespace

void begin_untracked_memory() { run_natively(untracked::begin_region); }

void report_untracked_memory() {
  run_natively([] {
    untracked::sample_touched_pages();
    if (untracked::peak() > 0)
      send_event(Event::untracked, ShortText().number(untracked::peak()).c_str());
  });
  report_late_libraries();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
GRINDGATE_EXPORT void* mmap(void* address, std::size_t bytes, int protection, int flags, int fd,
                            off_t offset) noexcept {
  void* pages = GRINDGATE_NEXT(mmap)(address, bytes, protection, flags, fd, offset);
  note_mmap(__builtin_return_address(0), pages, bytes, protection, flags, fd);
  return pages;
}
GRINDGATE_EXPORT __attribute__((alias("mmap"))) void* mmap64(void*, std::size_t, int, int, int,
                                                             off_t) noexcept;

GRINDGATE_EXPORT int munmap(void* pages, std::size_t bytes) noexcept {
  note_munmap(pages, bytes);
  return GRINDGATE_NEXT(munmap)(pages, bytes);
}

GRINDGATE_EXPORT void* mremap(void* from, std::size_t old_bytes, std::size_t bytes, int flags,
                              ...) noexcept {
  va_list rest;
  va_start(rest, flags);
  void* wanted = (flags & MREMAP_FIXED) != 0 ? va_arg(rest, void*) : nullptr;
  va_end(rest);
  void* to = GRINDGATE_NEXT(mremap)(from, old_bytes, bytes, flags, wanted);
  note_mremap(from, old_bytes, to, bytes);
  return to;
}

GRINDGATE_EXPORT int mprotect(void* pages, std::size_t bytes, int protection) noexcept {
  const int result = GRINDGATE_NEXT(mprotect)(pages, bytes, protection);
  if (result == 0)
    run_natively(
        [&] { untracked::set_accessible(pages_of(pages, bytes), protection != PROT_NONE); });
  return result;
}

GRINDGATE_EXPORT int madvise(void* pages, std::size_t bytes, int advice) noexcept {
  if (advice == MADV_DONTNEED || advice == MADV_FREE || advice == MADV_REMOVE)
    run_natively(untracked::sample_touched_pages);
  return GRINDGATE_NEXT(madvise)(pages, bytes, advice);
}

GRINDGATE_EXPORT void* sbrk(std::intptr_t change) noexcept {
  void* before = GRINDGATE_NEXT(sbrk)(change);
  if (before != MAP_FAILED)
    note_break(__builtin_return_address(0), before, static_cast<char*>(before) + change);
  return before;
}

GRINDGATE_EXPORT int brk(void* after) noexcept {
  void* before = GRINDGATE_NEXT(sbrk)(0);
  const int result = GRINDGATE_NEXT(brk)(after);
  if (result == 0) note_break(__builtin_return_address(0), before, after);
  return result;
}

GRINDGATE_EXPORT void* shmat(int id, const void* address, int flags) noexcept {
  void* pages = GRINDGATE_NEXT(shmat)(id, address, flags);
  if (shmid_ds segment{}; pages != MAP_FAILED && shmctl(id, IPC_STAT, &segment) == 0)
    note_mmap(__builtin_return_address(0), pages, segment.shm_segsz, PROT_READ, MAP_ANONYMOUS, -1);
  return pages;
}

GRINDGATE_EXPORT int shmdt(const void* pages) noexcept {
  run_natively([&] { untracked::remove_mapping(untracked::mapping_at(pages)); });
  return GRINDGATE_NEXT(shmdt)(pages);
}

// Allocators map memory through this function, to get past definitions like those above.
GRINDGATE_EXPORT long syscall(long number, ...) noexcept {
  va_list rest;
  va_start(rest, number);
  auto* address = va_arg(rest, void*);
  std::array<long, 5> more;
  for (long& argument : more) argument = va_arg(rest, long);
  va_end(rest);
  if (number == SYS_munmap) note_munmap(address, more[0]);
  const long result =
      GRINDGATE_NEXT(syscall)(number, address, more[0], more[1], more[2], more[3], more[4]);
  auto* pages = reinterpret_cast<void*>(result);  // NOLINT(performance-no-int-to-ptr)
  if (number == SYS_mmap)
    note_mmap(__builtin_return_address(0), pages, more[0], static_cast<int>(more[1]), more[2],
              more[3]);
  if (number == SYS_mremap) note_mremap(address, more[0], pages, more[1]);
  return result;
}

GRINDGATE_EXPORT int dlclose(void* library) noexcept {
  if (state.in_region) report_late_libraries();
  return GRINDGATE_NEXT(dlclose)(library);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace grindgate::probe
