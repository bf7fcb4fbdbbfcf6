#pragma once

// Adds up the memory that the region takes where massif cannot see it:
// - A mapping that the region makes counts with its size.
// - A mapping from before the region, or a mere reservation (MAP_NORESERVE), counts with the pages
//   that the region is the first to touch. An allocator that reserves once grows in this way.
// - A block from the program's own operator new counts if neither massif nor the first rule has
//   counted it. Bytes that are handed out again count once.
//
// Only the library for massif's heap mode has this. Every function must be called through
// run_natively, which also keeps other threads out.

#include <cstddef>
#include <cstdint>

namespace grindgate::probe::untracked {

struct Range {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
};
// The whole pages that hold these bytes.
Range pages_of(const void* address, std::size_t bytes);

// Memory that no file backs has been mapped. It replaces whatever was mapped there.
void add_mapping(Range range, bool is_accessible, bool is_reservation);
// These two must be called before the kernel discards any page.
void remove_mapping(Range range);
void sample_touched_pages();

void set_accessible(Range range, bool is_accessible);
void move_mapping(Range from, Range to);
// The mapping that starts at `address`, or an empty range.
Range mapping_at(const void* address);

// Declares memory that a pool may be carved from, and that is no mapping of the program's.
void add_static_memory(Range range);
// The size of the zeroed memory that add_block needs, in which it marks the bytes that it has seen.
inline constexpr std::size_t marks_bytes = 1UL << 30;
void add_block(Range block, bool is_from_before_region, unsigned char* marks);

void begin_region();
std::size_t peak();

}  // namespace grindgate::probe::untracked
