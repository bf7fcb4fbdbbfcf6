#pragma once

#include <istream>
#include <map>
#include <string>
#include <vector>

#include "backend/massif/parser.h"
#include "model/detail.h"
#include "profile/code_index.h"

namespace grindgate {

// Turns one process's massif trees into sites.
class HeapAttributor {
 public:
  // `objects` are the process's files by the address that each was loaded at; it may be empty.
  HeapAttributor(CodeIndex& index, std::string program,
                 std::map<std::uint64_t, std::string> objects)
      : index_(index), program_(std::move(program)), objects_(std::move(objects)) {}

  // Charges each block at the peak to the innermost project function on its stack.
  std::vector<Site> peak_sites(const std::vector<StackNode>& tree) const;
  // The largest branches of a tree, from the callers of the allocator out to the test.
  std::vector<HeapRow> peak_rows(const std::vector<StackNode>& tree) const;
  // Reads an "xtree" file of massif's: allocations, allocated_bytes and leaked_bytes by site. With
  // `without_framework`, the blocks that a test framework takes for itself are left out.
  std::vector<Site> allocation_sites(std::istream& in, const std::string& name,
                                     bool without_framework) const;

 private:
  struct Share;
  std::pair<std::string, Owner> owner_of(const StackNode& node) const;
  std::vector<Share> shares_of(const std::vector<StackNode>& tree, bool stop_at_framework) const;

  CodeIndex& index_;
  std::string program_;
  std::map<std::uint64_t, std::string> objects_;
};

}  // namespace grindgate
