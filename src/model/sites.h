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
  Costs& operator+=(const Costs& more) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += more.values[i];
    return *this;
  }
  bool operator==(const Costs&) const = default;
};

// What a site spent at one line of its source: in its own work, or in the calls of one other site.
struct LineCost {
  std::string file;
  int line = 0;                         // 0 if unknown
  std::optional<std::uint32_t> callee;  // key_of the site that it called
  Costs costs;                          // inclusive for a callee
  std::uint64_t calls = 0;              // these two are as in Call, which alone keeps them
  bool is_estimate = false;

  bool operator==(const LineCost&) const = default;
};

// A function of the project, charged with its own cost and that of the library code it called.
// Object and function identify it; files and lines are for display and stay out of baselines.
struct Site {
  std::string object;    // a library's file name without its version; empty for the test program
  std::string function;  // without clone and recursion marks, parameters and template arguments
  std::string file;      // relative to the repository where it lies inside it; may be empty
  int line = 0;
  std::uint64_t calls = 0;  // of its code that was not inlined; 0 where unknown
  Costs costs;
  std::uint64_t inlined_calls = 0;  // an estimate of how often its inlined copies ran
  int first_line = 0;               // these two bound the lines of `file` that it ran
  int last_line = 0;
  std::vector<LineCost> lines;  // those with a noticeable share of any cost

  // The number of calls to show. It is 0 if that is unknown, as when some were inlined.
  std::uint64_t whole_calls() const { return inlined_calls > 0 ? 0 : calls; }

  bool operator==(const Site&) const = default;
};

// A site that is stored only as a hash and an instruction count, to keep a baseline small.
struct SmallSite {
  std::uint32_t key = 0;  // key_of the site
  std::uint64_t ir = 0;
  std::uint64_t calls = 0;  // with the inlined ones; 0 where unknown

  bool operator==(const SmallSite&) const = default;
};

// An edge of the project's call graph. An inlined function is a node like any other, and a call
// that passes through library code belongs to the project function that called that code.
struct Call {
  std::uint32_t caller = 0;  // key_of each site; either may be a small site, or not be listed
  std::uint32_t callee = 0;
  std::uint64_t count = 0;   // 0 where unknown
  bool is_estimate = false;  // the callee was inlined, or library code with several callers ran it
  // Inclusive. A recursive call has none, because its cost is part of the outermost call's.
  Costs costs;

  bool operator==(const Call&) const = default;
};

// Where a test's costs arose. The sites of a cost add up to its total at most.
struct Attribution {
  std::vector<Site> sites;       // sorted by object, then function
  Costs cutoff;                  // for each cost, the largest amount that was left out of a site
  std::vector<SmallSite> small;  // sorted by key
  std::vector<Call> calls;       // sorted by caller, then callee; there may be cycles
  // The most instructions that a call which was left out had, and at least 1 if any was left out.
  std::uint64_t calls_cutoff = 0;

  bool operator==(const Attribution&) const = default;
};

// A hash of object and function. Baselines store it, so it must never change.
std::uint32_t key_of(const Site& site);
// The instructions of `site`, if it is among the small ones.
std::optional<std::uint64_t> small_ir(const Attribution& attribution, const Site& site);

// Converts to and from the text "KEY:IR KEY:IR". Reading any other text gives nothing.
std::string small_sites_text(const std::vector<SmallSite>& sites);
std::optional<std::vector<SmallSite>> small_sites_from(std::string_view text);

// Converts the small sites' calls to and from the text "CALLS CALLS", which is empty if none is
// known. Reading returns false for a text that does not fit the sites.
std::string small_calls_text(const std::vector<SmallSite>& sites);
bool read_small_calls(std::string_view text, std::vector<SmallSite>& sites);

// Converts to and from the text "CALLER>CALLEE:COUNT:COST:COST ...". Numbers are in base 36, zeros
// are left out, and "~" in place of ">" marks an estimate. Reading any other text gives nothing.
std::string calls_text(const std::vector<Call>& calls);
std::optional<std::vector<Call>> calls_from(std::string_view text);
std::string key_text(std::uint32_t key);
std::optional<std::uint32_t> key_from(std::string_view text);

// Builds the call graph from the lines of sorted sites, and cuts everything down to the size that
// results keep. That is several times what a baseline keeps, so that a function near a baseline's
// cut-off is not lost.
Attribution attribution_of(std::vector<Site> sites);

// The line of a site at which most of a cost arose in its own work. Null if none is known.
const LineCost* costliest_line(const Site& site, Cost cost);

// Keeps the calls with the largest share of any cost, as far as their text fits in `bytes`.
void keep_largest_calls(Attribution& attribution, std::size_t bytes);

// Cuts an attribution's sites down to what fits in `bytes` of a baseline. It keeps the sites with
// the largest share of any cost. Of the others, those with the most instructions become small
// sites. An attribution that already fits is returned unchanged.
Attribution largest_sites(Attribution attribution, std::size_t bytes);

}  // namespace grindgate
