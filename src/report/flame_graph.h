#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/verdict.h"

// A test's cost as a tree of call stacks. report.html, the SVG and the folded stacks all show it.
namespace grindgate {

struct FrameCost {
  std::uint64_t own = 0;    // in the function itself and the library code that it called
  std::uint64_t total = 0;  // with the frames above it

  bool operator==(const FrameCost&) const = default;
};

struct FlameFrame {
  int depth = 0;
  std::string function;
  FrameCost now;
  FrameCost before;          // zero unless the graph is differential
  bool is_estimate = false;  // its cost was inferred, on either side
};

struct FlameGraph {
  Cost cost = Cost::ir;
  bool is_differential = false;
  bool is_flat = false;  // the baseline has no call graph, so every function is a child of the root
  // In pre-order, with siblings sorted by name. The first is the root, which has the test's totals.
  std::vector<FlameFrame> frames;
};

// The entry that the test's figures were compared with. It is null if they were not, as when the
// two were measured under different settings.
const TestResult* compared_baseline(const TestVerdict& test);

// Callgrind records calls and not stacks, so each function's cost is shared among its callers in
// proportion to what their calls cost. Recursion is folded into the outermost call. The graph is
// differential if `baseline` has the cost. Returns nothing if the test has none of it on any side.
std::optional<FlameGraph> flame_graph(Cost cost, const TestResult& test,
                                      const TestResult* baseline);

// Keeps at most `count` frames: those with the largest share of the cost, or of the change, on
// either side. The totals of those that stay do not change.
FlameGraph widest_frames(FlameGraph graph, std::size_t count);

// Sentences that say how to read the graph, and what in it is an estimate.
std::vector<std::string> flame_notes(const FlameGraph& graph);

}  // namespace grindgate
