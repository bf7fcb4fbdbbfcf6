// Empties callgrind's simulated caches. Its own request for that also discards all translated code.
//
// Reading enough other memory evicts everything, but for the last-level cache that takes as long as
// the rest of a short test. So once the probe has read it, it looks for the array in which
// callgrind keeps that cache's lines, and from then on clears the array.

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

protocol::DataCaches caches;
char* other_memory = nullptr;

// Callgrind's array has one set after the other, and a word for each way of a set. The word is the
// number of the line that the way holds, or 0 for none.
using Lines = std::span<std::uintptr_t>;
Lines last_level;

// A line's set is its number modulo the number of sets, and most lines are those just read. No
// other memory passes this check, and neither would an array that a later callgrind lays out
// differently.
bool is_full_cache(Lines lines) {
  const std::size_t sets = lines.size() / caches.last.ways;
  const auto first_read = reinterpret_cast<std::uintptr_t>(other_memory) / caches.last.line_bytes;
  std::size_t just_read = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if ((lines[i] & (sets - 1)) != i / caches.last.ways) return false;
    if (lines[i] - first_read < lines.size()) ++just_read;
  }
  return just_read > lines.size() / 2;
}

// An array in `memory` covers one of the words that lie its size apart, and that word names its
// set.
Lines find_full_cache(Lines memory) {
  const std::size_t size = caches.last.bytes / caches.last.line_bytes;
  const std::size_t ways = caches.last.ways;
  for (std::size_t at = 0; at < memory.size(); at += size) {
    for (std::size_t way = 0; way < ways; ++way) {
      const std::size_t before = memory[at] % (size / ways) * ways + way;
      if (before > at || at - before + size > memory.size()) continue;
      if (const Lines lines = memory.subspan(at - before, size); is_full_cache(lines)) return lines;
    }
  }
  return {};
}

std::uintptr_t take_hexadecimal(const char*& text) {
  std::uintptr_t value = 0;
  for (; *text > '-'; ++text) value = value * 16 + (*text >= 'a' ? *text - 'a' + 10 : *text - '0');
  ++text;
  return value;
}

// Valgrind's own memory is anonymous and executable. `line` is one of /proc/self/maps.
Lines valgrind_memory_in(const char* line) {
  const std::uintptr_t begin = take_hexadecimal(line);
  const std::uintptr_t end = take_hexadecimal(line);
  if (after_prefix(line, "rwxp 00000000 00:00 ") == nullptr) return {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<std::uintptr_t*>(begin), (end - begin) / sizeof begin};
}

void find_last_level() {
  // A smaller array would take long to find, and its cache is quick to fill.
  constexpr std::size_t fewest_sets = 256;
  if (caches.last.bytes / caches.last.line_bytes / caches.last.ways < fewest_sets) return;
  const long fd = raw_syscall(SYS_openat, AT_FDCWD, reinterpret_cast<long>("/proc/self/maps"));
  std::array<char, 512> block;
  ShortText line;
  for (long size = 0; (size = raw_syscall(SYS_read, fd, reinterpret_cast<long>(block.data()),
                                          block.size())) > 0;) {
    for (const char c : std::span(block).first(size)) {
      if (c != '\n') {
        line << c;
        continue;
      }
      if (last_level.empty()) last_level = find_full_cache(valgrind_memory_in(line.c_str()));
      line = {};
    }
  }
  raw_syscall(SYS_close, fd);
}

// Writing to a page that holds no line would make a fork copy it.
void clear_last_level() {
  for (std::uintptr_t& line : last_level) {
    if (line != 0) line = 0;
  }
}

// Callgrind is slow at each load and at each jump. So every load straddles two cache lines, and
// every iteration makes many loads.
constexpr std::size_t loads = 32;
std::size_t line_bytes() { return std::min(caches.first.line_bytes, caches.last.line_bytes); }

void prepare() {
  const long fd = raw_syscall(SYS_openat, AT_FDCWD,
                              reinterpret_cast<long>(path_of(protocol::caches_file).c_str()));
  const long size = raw_syscall(SYS_read, fd, reinterpret_cast<long>(&caches), sizeof caches);
  raw_syscall(SYS_close, fd);
  other_memory = static_cast<char*>(
      map_pages(nullptr, std::max(caches.first.bytes, caches.last.bytes) + loads * 2 * line_bytes(),
                PROT_READ | PROT_WRITE));
  if (size != sizeof caches || other_memory == nullptr) abort();
  // A fork copies the page tables only of a mapping that was written to.
  *other_memory = 1;
}

}  // namespace

void flush_caches(Phase phase) {
  if (other_memory == nullptr) prepare();
  const std::size_t bytes =
      std::max(caches.first.bytes, last_level.empty() ? caches.last.bytes : 0);
  const std::size_t stride = 2 * line_bytes();
  const char* at = other_memory + line_bytes() - 1;
  arch::flush_instruction_cache();
  run_natively(clear_last_level);
  // Valgrind drops a load whose value is unused.
  static volatile short sink = 0;
  short sum = 0;
  while (at < other_memory + bytes) arch::add_strided<loads>(sum, at, stride);
  sink = static_cast<short>(sink + sum);
  if (phase == Phase::test) return;
  run_natively(find_last_level);
  run_natively(clear_last_level);
}

}  // namespace grindgate::probe
