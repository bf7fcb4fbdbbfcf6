#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace grindgate {

// The CASE of "TARGET::CASE". It is empty for a plain program.
std::string case_of(const std::string& id);

// The id of a parameterised or typed case, split around the index that the framework gave it:
// "t::Sizes/Sort.Runs/2", "t::Sort/2.Runs" or "t::sort/_2".
struct IndexedId {
  std::string before;
  std::size_t index = 0;
  std::string after;

  std::string with_index(std::size_t other) const { return before + std::to_string(other) + after; }
  // What the cases of one test have in common: the id with "#" in place of the index.
  std::string group() const { return before + '#' + after; }
};

// Returns nothing if the id has no index.
std::optional<IndexedId> split_index(const std::string& id);

// The id's group if it has an index, and otherwise the id itself.
std::string group_of(const std::string& id);

}  // namespace grindgate
