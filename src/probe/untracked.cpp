#include "probe/untracked.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <algorithm>

#include "probe/probe.h"

namespace grindgate::probe::untracked {
namespace {

enum class Counts : char { nothing, size, touched_pages, blocks };

struct Mapping {
  Range range;
  Counts counts = Counts::nothing;
  bool is_reservation = false;
};
// Linux allows a process about this many mappings. They are in no order.
constinit std::array<Mapping, 1 << 16> table{};
std::size_t table_size = 0;

std::size_t mapped_bytes = 0;        // in the mappings that count with their size
std::size_t static_block_bytes = 0;  // in blocks from static memory, or from before the region
std::size_t mapped_block_bytes = 0;  // in blocks from the mappings whose pages are watched
std::size_t resident_at_open = 0;    // in those mappings
std::size_t touched_bytes = 0;       // in those mappings, at the last sample
std::size_t peak_bytes = 0;
unsigned char* used_marks = nullptr;

std::span<Mapping> mappings() { return {table.data(), table_size}; }
std::size_t size_of(Range range) { return range.end - range.begin; }

void append(const Mapping& mapping) {
  if (size_of(mapping.range) > 0 && table_size < table.size()) table[table_size++] = mapping;
}

// The blocks of a watched mapping lie in its touched pages, so only the larger figure counts.
void update_peak() {
  peak_bytes = std::max(
      peak_bytes, mapped_bytes + static_block_bytes + std::max(mapped_block_bytes, touched_bytes));
}

Mapping* find(std::uintptr_t address) {
  const auto found = std::ranges::find_if(mappings(), [&](const Mapping& mapping) {
    return mapping.range.begin <= address && address < mapping.range.end;
  });
  return found == mappings().end() ? nullptr : &*found;
}

// Splits the mappings at the ends of `range`, and calls `change` with each one inside it. `change`
// may empty a mapping's range to remove it.
void change_within(Range range, const auto& change) {
  for (const std::uintptr_t cut : {range.begin, range.end}) {
    if (Mapping* mapping = find(cut); mapping != nullptr && mapping->range.begin < cut) {
      append({{cut, mapping->range.end}, mapping->counts, mapping->is_reservation});
      mapping->range.end = cut;
    }
  }
  for (std::size_t i = table_size; i-- > 0;) {
    Mapping& mapping = table[i];
    if (mapping.range.begin < range.begin || mapping.range.end > range.end) continue;
    if (mapping.counts == Counts::size) mapped_bytes -= size_of(mapping.range);
    change(mapping);
    if (mapping.counts == Counts::size) mapped_bytes += size_of(mapping.range);
    if (size_of(mapping.range) == 0) mapping = table[--table_size];
  }
  update_peak();
}

std::size_t resident_bytes() {
  // The scan takes time in proportion to the range, and some programs reserve terabytes.
  constexpr std::size_t most_bytes = 16UL << 30;
  static std::array<unsigned char, 1 << 16> pages;
  std::size_t count = 0;
  for (const Mapping& mapping : mappings()) {
    if (mapping.counts != Counts::touched_pages) continue;
    const std::uintptr_t end = std::min(mapping.range.end, mapping.range.begin + most_bytes);
    for (std::uintptr_t at = mapping.range.begin; at < end; at += pages.size() * arch::page_bytes) {
      const std::size_t bytes = std::min(end - at, pages.size() * arch::page_bytes);
      if (raw_syscall(SYS_mincore, static_cast<long>(at), static_cast<long>(bytes),
                      reinterpret_cast<long>(pages.data())) != 0)
        break;
      for (std::size_t i = 0; i < bytes / arch::page_bytes; ++i) count += pages[i] & 1;
    }
  }
  return count * arch::page_bytes;
}

bool is_watched(Range range) {
  return std::ranges::any_of(mappings(), [&](const Mapping& mapping) {
    return mapping.counts == Counts::touched_pages && mapping.range.begin < range.end &&
           range.begin < mapping.range.end;
  });
}

bool is_measuring() { return state.in_region && !state.paused; }

}  // namespace

Range pages_of(const void* address, std::size_t bytes) {
  const std::uintptr_t mask = arch::page_bytes - 1;
  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  return {begin & ~mask, (begin + bytes + mask) & ~mask};
}

void add_mapping(Range range, bool is_accessible, bool is_reservation) {
  // One touch would otherwise make a huge page resident, if the kernel happens to have one free.
  raw_syscall(SYS_prctl, PR_SET_THP_DISABLE, 1);
  remove_mapping(range);
  append({range, Counts::nothing, is_reservation});
  if (is_accessible) set_accessible(range, true);
}

void remove_mapping(Range range) {
  if (is_watched(range)) sample_touched_pages();
  change_within(range, [](Mapping& mapping) { mapping.range = {}; });
}

void set_accessible(Range range, bool is_accessible) {
  change_within(range, [&](Mapping& mapping) {
    if (!is_accessible && mapping.counts == Counts::size) mapping.counts = Counts::nothing;
    if (is_accessible && mapping.counts == Counts::nothing)
      mapping.counts =
          is_measuring() && !mapping.is_reservation ? Counts::size : Counts::touched_pages;
  });
}

void sample_touched_pages() {
  if (!state.in_region) return;
  const std::size_t resident = resident_bytes();
  // Giving back pages from before the region earns nothing.
  resident_at_open = std::min(resident_at_open, resident);
  touched_bytes = resident - resident_at_open;
  update_peak();
}

// As with realloc, growing a mapping from before the region counts its whole new size.
void move_mapping(Range from, Range to) {
  const Mapping* found = find(from.begin);
  if (found == nullptr) return;
  const Mapping old = *found;
  change_within(from, [](Mapping& mapping) { mapping.range = {}; });
  add_mapping(
      to, old.counts != Counts::nothing,
      old.is_reservation || (old.counts == Counts::touched_pages && size_of(to) <= size_of(from)));
}

Range mapping_at(const void* address) {
  const Mapping* mapping = find(reinterpret_cast<std::uintptr_t>(address));
  return mapping == nullptr ? Range{} : mapping->range;
}

void add_static_memory(Range range) { append({range, Counts::blocks}); }

void add_block(Range block, bool is_from_before_region, unsigned char* marks) {
  const Mapping* mapping = find(block.begin);
  const bool is_static =
      is_from_before_region || (mapping != nullptr && mapping->counts == Counts::blocks);
  if (!is_static && (mapping == nullptr || mapping->counts == Counts::size)) return;
  used_marks = marks;
  // One bit stands for 16 bytes, so the marks cover all the addresses that Valgrind gives out.
  constexpr std::size_t unit = 16;
  for (std::uintptr_t at = block.begin / unit; at * unit < block.end; ++at) {
    unsigned char& byte = marks[at / 8 % marks_bytes];
    if ((byte >> at % 8 & 1) == 0) (is_static ? static_block_bytes : mapped_block_bytes) += unit;
    byte |= 1 << at % 8;
  }
  update_peak();
}

void begin_region() {
  for (Mapping& mapping : mappings()) {
    if (mapping.counts == Counts::size) mapping.counts = Counts::touched_pages;
  }
  if (used_marks != nullptr)
    raw_syscall(SYS_madvise, reinterpret_cast<long>(used_marks), marks_bytes, MADV_DONTNEED);
  mapped_bytes = static_block_bytes = mapped_block_bytes = touched_bytes = peak_bytes = 0;
  resident_at_open = resident_bytes();
}

std::size_t peak() { return peak_bytes; }

}  // namespace grindgate::probe::untracked
