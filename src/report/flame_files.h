#pragma once

#include <string>

#include "report/flame_graph.h"

namespace grindgate {

// A line "a;b;c COST" for each stack, or "a;b;c BEFORE NOW" if the graph is differential. These are
// the formats that flamegraph.pl reads. A semicolon in a name becomes a colon.
std::string folded_stacks(const FlameGraph& graph);

// A picture that has no script and loads nothing. Each frame's tooltip gives its figures.
std::string flame_svg(const FlameGraph& graph, const std::string& test);

}  // namespace grindgate
