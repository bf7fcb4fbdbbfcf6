#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/metrics.h"

namespace grindgate {

// An amount of each Cost.
struct Costs {
  std::array<std::uint64_t, cost_names.size()> values{};

  std::uint64_t& operator[](Cost cost) { return values[static_cast<std::size_t>(cost)]; }
  std::uint64_t operator[](Cost cost) const { return values[static_cast<std::size_t>(cost)]; }
  bool operator==(const Costs&) const = default;
};

// A function of the project, charged with its own cost and that of the library code it called.
// Object and function identify it; file and line are for display and stay out of baselines.
struct Site {
  std::string object;    // a library's file name without its version; empty for the test program
  std::string function;  // without clone and recursion marks, parameters and template arguments
  std::string file;      // relative to the repository where it lies inside it; may be empty
  int line = 0;
  std::uint64_t calls = 0;  // 0 where unknown, as for inlined code
  Costs costs;

  bool operator==(const Site&) const = default;
};

// Where a test's costs arose. The sites of a cost add up to its total at most.
struct Attribution {
  std::vector<Site> sites;  // sorted by object, then function
  Costs cutoff;             // no site that was left out cost more than this

  bool operator==(const Attribution&) const = default;
};

// The costliest sites, by their share of any cost, whose lines in a baseline fit in `bytes`.
Attribution largest_sites(Attribution attribution, std::size_t bytes);

}  // namespace grindgate
