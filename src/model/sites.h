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

// A site that is stored only as a hash and an instruction count, to keep a baseline small.
struct SmallSite {
  std::uint32_t key = 0;  // key_of the site
  std::uint64_t ir = 0;

  bool operator==(const SmallSite&) const = default;
};

// Where a test's costs arose. The sites of a cost add up to its total at most.
struct Attribution {
  std::vector<Site> sites;       // sorted by object, then function
  Costs cutoff;                  // for each cost, the largest amount that was left out of a site
  std::vector<SmallSite> small;  // sorted by key

  bool operator==(const Attribution&) const = default;
};

// A hash of object and function. Baselines store it, so it must never change.
std::uint32_t key_of(const Site& site);
// The instructions of `site`, if it is among the small ones.
std::optional<std::uint64_t> small_ir(const Attribution& attribution, const Site& site);

// Converts to and from the text "KEY:IR KEY:IR". Reading any other text gives nothing.
std::string small_sites_text(const std::vector<SmallSite>& sites);
std::optional<std::vector<SmallSite>> small_sites_from(std::string_view text);

// Cuts an attribution down to what fits in `bytes` of a baseline. It keeps the sites with the
// largest share of any cost. Of the others, those with the most instructions become small sites.
// An attribution that already fits is returned unchanged.
Attribution largest_sites(Attribution attribution, std::size_t bytes);

}  // namespace grindgate
