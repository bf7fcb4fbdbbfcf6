#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/detail.h"
#include "profile/code_index.h"

namespace grindgate {

// A frame as massif describes it.
struct StackFrame {
  std::string function;
  std::string file;  // massif gives either the file and the line, or the object, or neither
  int line = 0;
  std::string object;
};

// A row of a tree of allocation stacks, which is in pre-order. A row's children are its callers.
struct StackNode {
  int depth = 0;  // the root is 0
  std::uint64_t amount = 0;
  std::uint64_t address = 0;  // inside the call instruction; 0 for the root and for folded rows
  std::shared_ptr<const StackFrame> frame;  // never null, and shared with the file's other rows
};

// The part of a tree's total that was allocated during one call between project functions.
struct HeapCall {
  std::string caller_object;
  Owner caller;
  std::string callee_object;
  Owner callee;
  std::uint64_t amount = 0;
};

// The part of a tree's total that is attributed to the call at one address.
struct HeapShare {
  std::string object;
  Owner owner;
  std::uint64_t address = 0;
  std::uint64_t amount = 0;
  std::vector<HeapCall> calls;  // those that led to it
};

// Turns one process's massif trees into sites.
class HeapAttributor {
 public:
  // `objects` are the process's files by the address that each was loaded at; it may be empty.
  // `has_whole_stacks` is false if the user told massif to leave out some functions.
  HeapAttributor(CodeIndex& index, std::string program,
                 std::map<std::uint64_t, std::string> objects, bool has_whole_stacks = true)
      : index_(index),
        program_(std::move(program)),
        objects_(std::move(objects)),
        has_whole_stacks_(has_whole_stacks) {}

  // Attributes each block at the peak to the innermost project function on its stack.
  std::vector<Site> peak_sites(const std::vector<StackNode>& tree) const;
  // The largest branches of a tree, from the callers of the allocator out to the test.
  std::vector<HeapRow> peak_rows(const std::vector<StackNode>& tree) const;
  // Splits a tree's total among the innermost project functions, largest share first. The last
  // share is what has no owner. With `stop_at_framework`, a test framework's function is an owner
  // too.
  std::vector<HeapShare> shares_of(const std::vector<StackNode>& tree,
                                   bool stop_at_framework) const;
  // Sums the shares of allocations, allocated_bytes and leaked_bytes by site. With
  // `without_framework`, the blocks that a test framework takes for itself are left out.
  std::vector<Site> allocation_sites(std::map<Cost, std::vector<HeapShare>> shares,
                                     bool without_framework) const;

 private:
  using ObjectAndOwner = std::pair<std::string, Owner>;

  ObjectAndOwner find_owner(const StackNode& node) const;
  // The same, with a cache.
  const ObjectAndOwner& owner_of(const StackNode& node) const;
  // The part of a node's amount for which a framework made the call, through libraries alone.
  std::uint64_t called_by_framework(const std::vector<StackNode>& tree, std::size_t node) const;

  // The project function that the node's call went to, which then ended by jumping elsewhere.
  std::optional<Owner> tail_caller(const StackNode& node) const;
  HeapShare share_of(const std::vector<StackNode>& tree, std::size_t node,
                     std::uint64_t amount) const;

  CodeIndex& index_;
  std::string program_;
  std::map<std::uint64_t, std::string> objects_;
  bool has_whole_stacks_;
  mutable std::unordered_map<std::shared_ptr<const StackFrame>, ObjectAndOwner> owners_;
};

}  // namespace grindgate
