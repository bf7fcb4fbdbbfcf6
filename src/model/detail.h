#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace grindgate {

// One end of a call: the other function, and the calls and inclusive instructions between them.
struct CallDetail {
  std::string function;
  std::uint64_t calls = 0;
  std::uint64_t ir = 0;

  bool operator==(const CallDetail&) const = default;
};

// A function as callgrind saw it, library code too. Names are spelt as in Site.
struct FunctionDetail {
  std::string object;
  std::string function;
  std::string file;
  int line = 0;
  std::uint64_t calls = 0;
  std::uint64_t self_ir = 0;
  std::uint64_t inclusive_ir = 0;
  std::uint64_t d1_misses = 0;  // its own, as are ll_misses
  std::uint64_t ll_misses = 0;
  std::vector<CallDetail> callers;  // costliest first, as are callees
  std::vector<CallDetail> callees;

  bool operator==(const FunctionDetail&) const = default;
};

// A line of the project's source, with the cost attributed to it as to a Site.
struct LineDetail {
  std::string file;
  int line = 0;
  std::string function;
  std::string text;  // empty where the source could not be read
  std::uint64_t ir = 0;
  std::uint64_t d1_misses = 0;
  std::uint64_t ll_misses = 0;

  bool operator==(const LineDetail&) const = default;
};

struct HeapSample {
  std::uint64_t time = 0;  // since the region's start, in `time_unit`
  std::uint64_t useful = 0;
  std::uint64_t extra = 0;
  std::uint64_t stacks = 0;

  bool operator==(const HeapSample&) const = default;
};

// A row of the allocation tree, in pre-order. Rows of depth 0 called the allocator; a row's
// children are its callers.
struct HeapRow {
  int depth = 0;
  std::uint64_t bytes = 0;
  std::string function;
  std::string file;
  int line = 0;

  bool operator==(const HeapRow&) const = default;
};

// What `show` and the HTML report tell about one test. It is stored beside the raw profiles.
struct Detail {
  std::vector<FunctionDetail> functions;  // costliest first
  std::vector<LineDetail> lines;          // costliest first
  std::string time_unit;                  // "i", "ms" or "B"
  std::vector<HeapSample> heap;           // of the process with the largest peak
  std::size_t peak = 0;                   // index into `heap`
  std::vector<HeapRow> peak_tree;
  std::vector<std::string> files;  // the raw profiles' names in the test's folder

  bool operator==(const Detail&) const = default;
};

// Each tool fills in one part of a Detail: the calls or the heap. This moves the parts that `newer`
// has into `detail`, and leaves the other parts and the list of files alone.
inline void replace_parts(Detail& detail, Detail newer) {
  if (!newer.functions.empty()) {
    detail.functions = std::move(newer.functions);
    detail.lines = std::move(newer.lines);
  }
  if (!newer.heap.empty()) {
    detail.time_unit = std::move(newer.time_unit);
    detail.heap = std::move(newer.heap);
    detail.peak = newer.peak;
    detail.peak_tree = std::move(newer.peak_tree);
  }
}

}  // namespace grindgate
