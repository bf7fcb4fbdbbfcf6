// Each test takes a known amount of memory, in a way that massif does or does not see.
#include <dlfcn.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <clocale>
#include <cstring>
#include <thread>

#include "spin.h"

namespace {

constexpr std::size_t mib = 1 << 20;
constexpr int read_write = PROT_READ | PROT_WRITE;
constexpr int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;

char* map(std::size_t bytes, int flags = anonymous, int protection = read_write, int fd = -1) {
  return static_cast<char*>(keep(mmap(nullptr, bytes, protection, flags, fd, 0)));
}

char* const reserved_at_start = map(256 * mib);

TEST(Mapped, Anonymous) { map(8 * mib); }
TEST(Mapped, Shared) { map(8 * mib, MAP_SHARED | MAP_ANONYMOUS); }
TEST(Mapped, MemoryFile) { map(8 * mib, MAP_SHARED, read_write, memfd_create("m", 0)); }
TEST(Mapped, SystemCall) { syscall(SYS_mmap, nullptr, 8 * mib, read_write, anonymous, -1, 0); }
TEST(Mapped, OneAtATime) {
  for (int i = 0; i < 10; ++i) munmap(map(8 * mib), 8 * mib);
}
TEST(Mapped, PartlyReturned) {
  munmap(map(6 * mib) + mib, 2 * mib);
  map(4 * mib);
}
TEST(Mapped, Grown) { mremap(map(mib), mib, 8 * mib, MREMAP_MAYMOVE); }
TEST(Mapped, Committed) { mprotect(map(256 * mib, anonymous, PROT_NONE), 8 * mib, read_write); }
TEST(Mapped, Reserved) { memset(map(256 * mib, anonymous | MAP_NORESERVE), 1, 8 * mib); }
TEST(Mapped, ReservedAtStart) { memset(reserved_at_start, 1, 8 * mib); }
TEST(Mapped, TouchedAndDiscarded) {
  memset(reserved_at_start, 1, 8 * mib);
  madvise(reserved_at_start, 8 * mib, MADV_DONTNEED);
}
TEST(Break, Moved) { sbrk(2 * mib); }

TEST(Ordinary, LargeBlock) { free(keep(malloc(64 * mib))); }
TEST(Ordinary, ThreadStack) {
  std::thread([] { free(keep(malloc(100))); }).join();
}
TEST(Ordinary, Library) { ASSERT_NE(dlopen("libresolv.so.2", RTLD_NOW), nullptr); }
TEST(Ordinary, Locale) { ASSERT_NE(setlocale(LC_ALL, "C.UTF-8"), nullptr); }
TEST(Ordinary, MappedFile) { map(8 * mib, MAP_PRIVATE, PROT_READ, open("/proc/self/exe", 0)); }
TEST(Ordinary, Death) { EXPECT_DEATH(abort(), ""); }

}  // namespace
