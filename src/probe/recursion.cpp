// Massif keeps and prints every distinct stack that allocates. A function that builds a tree by
// recursion has a stack for each node, which would take minutes and gigabytes. Valgrind can leave
// the cycles out of a stack, but that may also drop a frame that names a culprit. So it is told to
// only once a process has very many stacks.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

// Reads the number of stacks from the statistics at the end of Valgrind's log, where a line says
// "exectx: 769 lists, 1,234 contexts". Returns 0 if there is no such line.
unsigned long stacks_in_log() {
  ShortText path = path_of(protocol::log_prefix);
  path.number(raw_syscall(SYS_getpid)) << '.';
  path.number(state.image, 3);
  const long fd =
      raw_syscall(SYS_openat, AT_FDCWD, reinterpret_cast<long>(path.c_str()), O_RDONLY | O_CLOEXEC);
  static std::array<char, 4096> text;
  constexpr long most_bytes = text.size() - 1;
  const long start = std::max(raw_syscall(SYS_lseek, fd, 0, SEEK_END) - most_bytes, 0L);
  const long size =
      raw_syscall(SYS_pread64, fd, reinterpret_cast<long>(text.data()), most_bytes, start);
  raw_syscall(SYS_close, fd);
  text[std::max(size, 0L)] = '\0';
  unsigned long stacks = 0;
  for (const char* at = text.data(); *at != '\0'; ++at) {
    const char* digit = after_prefix(at, " lists, ");
    if (digit == nullptr) continue;
    for (stacks = 0; *digit == ',' || (*digit >= '0' && *digit <= '9'); ++digit) {
      if (*digit != ',') stacks = stacks * 10 + (*digit - '0');
    }
  }
  return stacks;
}

}  // namespace

unsigned long limit_stacks(unsigned long allocations) {
  static unsigned long stacks = 0;
  VALGRIND_MONITOR_COMMAND("v.info stats");
  run_natively([] { stacks = stacks_in_log(); });
  // The intervals grow, so that the statistics take a bounded share of the time and of the log.
  if (stacks < protocol::most_whole_stacks) return allocations + std::max(1024UL, allocations / 8);
  VALGRIND_CLO_CHANGE(protocol::merge_recursion_option);
  return ~0UL;
}

}  // namespace grindgate::probe
