// Lets Catch2, doctest and Boost.Test parse their arguments once for all cases, because translating
// their parsers is much of the cost of a fork before main. The arguments select a placeholder, and
// each child overwrites it in the heap with its own case's name. A test that runs in a process of
// its own is selected in the same way, so that its heap has the same layout.

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

std::array<char, 2 * protocol::longest_selector> halves;

// Reads the selector file into `halves`. Returns the size of one half, or 0 if there is no file.
std::size_t read_selector() {
  const int fd = open(path_of(protocol::selector_file).c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  const ssize_t size = read(fd, halves.data(), halves.size());
  close(fd);
  return size > 0 ? size / 2 : 0;
}

}  // namespace

bool select_case() {
  static bool tried = false;
  if (!state.mode.asks_before_main || std::exchange(tried, true)) return true;
  const std::size_t size = read_selector();
  std::array<char*, 64> copies;
  std::size_t count = 0;
  char* const end = state.start_up_heap.data() + state.start_up_heap.size();
  for (char* at = state.start_up_heap.data(); size > 0 && count < copies.size(); at += size) {
    at = static_cast<char*>(memmem(at, end - at, halves.data(), size));
    if (at == nullptr) break;
    copies[count++] = at;
  }
  // The placeholder is not found if the program has another allocator. The framework then runs no
  // case, which the runner notices.
  if (count == 0) return true;
  if (!should_run(protocol::Point::cases, "")) return false;
  read_selector();
  for (std::size_t i = 0; i < count; ++i) memcpy(copies[i], halves.data() + size, size);
  return true;
}

}  // namespace grindgate::probe
