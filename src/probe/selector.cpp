// Lets Catch2, doctest and Boost.Test read their arguments once for all cases: translating their
// parsers is much of what a fork before main costs. A process of its own selects in the same way,
// so that its heap is laid out alike.

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

std::array<char, 2 * protocol::longest_selector> halves;

// Returns the size of a half, or 0 without the file.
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
  // Under another allocator there is none. The framework then finds no case, and grindgate sees it.
  if (count == 0) return true;
  if (!take_turn(protocol::Point::cases, "")) return false;
  read_selector();
  for (std::size_t i = 0; i < count; ++i) memcpy(copies[i], halves.data() + size, size);
  return true;
}

}  // namespace grindgate::probe
