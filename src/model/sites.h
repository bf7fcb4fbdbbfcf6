#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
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

// A site that there was no room to name.
struct SmallSite {
  std::uint32_t key = 0;  // key_of the site
  std::uint64_t ir = 0;

  bool operator==(const SmallSite&) const = default;
};

// Where a test's costs arose. The sites of a cost add up to its total at most.
struct Attribution {
  std::vector<Site> sites;       // sorted by object, then function
  Costs cutoff;                  // the most that a site had of a cost which was left out
  std::vector<SmallSite> small;  // sorted by key

  bool operator==(const Attribution&) const = default;
};

// A hash of object and function. Baselines store it, so it must never change.
std::uint32_t key_of(const Site& site);
// The instructions of `site`, if it is among the small ones.
std::optional<std::uint64_t> small_ir(const Attribution& attribution, const Site& site);

// "KEY:IR KEY:IR", and the reverse, which gives nothing for any other text.
std::string small_sites_text(const std::vector<SmallSite>& sites);
std::optional<std::vector<SmallSite>> small_sites_from(std::string_view text);

// What fits in `bytes` of a baseline: the costliest sites, by their share of any cost, and of the
// others those with the most instructions, as small sites. What fits already stays as it is.
Attribution largest_sites(Attribution attribution, std::size_t bytes);

}  // namespace grindgate
