#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <map>
#include <string>
#include <vector>

#include "model/detail.h"
#include "profile/heap.h"

namespace grindgate {

struct Snapshot {
  HeapSample sample;
  bool is_peak = false;
  std::vector<StackNode> tree;

  // The sum by which massif picks its peak.
  std::uint64_t total() const { return sample.useful + sample.extra + sample.stacks; }
};

struct MassifHeader {
  std::string options;
  std::string command;
  std::string time_unit;
};

// Reads the file's header into `header`, and then calls `take` with each snapshot. Once a tree's
// root is read, `wants_tree` says whether to keep the other rows, which are checked either way.
// Throws DamagedProfile for a file that is damaged or ends inside a snapshot. A file that was cut
// between two snapshots looks whole, so the caller must check that it got what it needs.
void read_massif(std::istream& in, const std::string& name, MassifHeader& header,
                 const std::function<bool(const Snapshot&)>& wants_tree,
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

// Reads a file that --xtree-memory wrote, and returns its trees of allocations, allocated_bytes and
// leaked_bytes.
std::map<Cost, std::vector<StackNode>> read_allocation_trees(std::istream& in,
                                                             const std::string& name);
// The same costs by site. `without_framework` is as for HeapAttributor::allocation_sites.
std::vector<Site> read_allocation_sites(std::istream& in, const std::string& name,
                                        const HeapAttributor& attributor, bool without_framework);

}  // namespace grindgate
