#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/results.h"
#include "model/verdict.h"

namespace grindgate {

// What one run says about a function. A figure is absent if it was below that run's cut-off.
struct FunctionFigures {
  const Site* site = nullptr;  // null unless the run names it
  std::optional<std::uint64_t> cost;
  std::optional<std::uint64_t> ir;
  std::optional<std::uint64_t> calls;  // with the inlined ones
  bool ran = false;                    // it is a site, a small site or an end of a call

  bool is_known_absent() const { return !ran && ir == 0U && cost == 0U; }
};

struct FunctionChange {
  std::uint32_t key = 0;
  FunctionFigures before;
  FunctionFigures after;
  std::int64_t own_change = 0;  // the smallest possible change, if a cost is unknown
  std::int64_t change = 0;      // `own_change`, until find_root_causes moves it along the calls
  bool is_edited = false;
  std::vector<std::size_t> callers;  // indexes into GraphDiff::calls, as are the callees
  std::vector<std::size_t> callees;

  // Null if neither run names it.
  const Site* site() const { return after.site != nullptr ? after.site : before.site; }
};

struct CallChange {
  std::size_t caller = 0;  // indexes into GraphDiff::functions
  std::size_t callee = 0;
  const Call* before = nullptr;
  const Call* after = nullptr;
  // find_root_causes fills in the rest.
  std::optional<std::uint64_t> count_before;  // absent unless it is known and whole
  std::int64_t moved = 0;                     // from the callee's change to the caller's
  PathStep::Kind kind = PathStep::Kind::more_calls;
};

// One cost in the call graphs of a test and its baseline, function by function. A function that was
// renamed or moved is paired with its old self. It points into both results.
struct GraphDiff {
  Cost cost = Cost::ir;
  std::vector<FunctionChange> functions;
  std::vector<CallChange> calls;
  bool has_calls_before = false;  // the baseline has a call graph
  bool all_calls_before = false;  // and nothing was left out of it
  bool all_calls_after = false;
  std::uint64_t ir_bound_before = 0;  // the most instructions of a function that it does not list
};

// Without a baseline, every cost before is zero.
GraphDiff diff_graphs(Cost cost, const TestResult& test, const TestResult* baseline);

}  // namespace grindgate
