#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <string>
#include <vector>

#include "model/detail.h"

namespace grindgate {

// A row of one of massif's trees, which are in pre-order. A row's children are its callers.
struct StackNode {
  int depth = 0;  // the root is 0
  std::uint64_t amount = 0;
  std::uint64_t address = 0;  // inside the call instruction; 0 for the root and for folded rows
  std::string function;
  std::string file;  // with `line`, or else `object`, where massif knows them
  int line = 0;
  std::string object;
};

struct Snapshot {
  HeapSample sample;
  bool is_peak = false;
  std::vector<StackNode> tree;

  // What massif maximises.
  std::uint64_t total() const { return sample.useful + sample.extra + sample.stacks; }
};

struct MassifHeader {
  std::string options;
  std::string command;
  std::string time_unit;
};

// Hands over each snapshot as it is read. Refuses a file that is damaged, or cut inside a snapshot;
// a cut between two leaves no trace, so the caller must check that it got what it needs.
MassifHeader read_massif(std::istream& in, const std::string& name,
                         const std::function<void(Snapshot)>& take);

// What a file says of the heap over time.
struct HeapHistory {
  MassifHeader header;
  std::vector<HeapSample> samples;
  Snapshot largest;  // the one marked as the peak, unless another is larger
  std::size_t largest_index = 0;
  Snapshot peak;  // the one marked as the peak, if there is one
};
HeapHistory read_heap_history(std::istream& in, const std::string& name);

}  // namespace grindgate
