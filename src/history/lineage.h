#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/results.h"

// Tells a change of conditions over time, such as a new compiler, from conditions that exist side
// by side, such as a matrix of compilers.
namespace grindgate {

// Counts the words that differ, so that GCC 13 is nearer to GCC 12 than to clang, and -O2 with a
// new compiler nearer to -O2 than to -O0.
std::size_t distance_between(const Conditions& a, const Conditions& b);

// The conditions under which one target was recorded.
class Lineages {
 public:
  // Notes a record at a commit, and returns the number of its conditions. Commits must come in
  // order.
  std::size_t add(const Conditions& conditions, std::size_t commit);
  // Call this after the last add(). Conditions that first occur after others have last occurred
  // continue the lineage of the most similar of those.
  void link();

  const Conditions& conditions(std::size_t number) const { return *seen_.at(number).conditions; }
  // The number of the conditions that started their lineage.
  std::size_t lineage(std::size_t number) const { return seen_.at(number).lineage; }
  // The lineage that has these conditions, or else the one that ends with the most similar.
  std::size_t nearest(const Conditions& conditions) const;
  // The values at the end of a lineage that tell it from the others.
  std::string label(std::size_t lineage) const;

 private:
  struct Seen {
    const Conditions* conditions;
    std::size_t first;
    std::size_t last;
    std::size_t lineage;
    bool is_continued = false;
  };
  std::vector<Seen> seen_;
};

}  // namespace grindgate
