#pragma once

#include <vector>

#include "judge/graph_diff.h"
#include "model/source_diff.h"
#include "model/verdict.h"

namespace grindgate {

// A line of code that was added, edited or removed. Comments and empty lines are not edits.
struct SourceEdit {
  const Hunk* hunk = nullptr;
  std::size_t index = 0;  // into the hunk's lines
  int line = 0;           // for a removed line, that of the line which now follows it

  bool is_removal() const { return hunk->lines[index][0] == '-'; }
};

// The edits in each of the graph's functions. It also sets their `is_edited`.
std::vector<std::vector<SourceEdit>> find_edits(GraphDiff& graph, const SourceDiff& diff);

// Gives a culprit the line of its function at which most of its change arose. With a diff, it
// prefers the function's `edits`, and attaches the hunk.
void choose_line(Culprit& culprit, const GraphDiff& graph, const FunctionChange& function,
                 const SourceDiff* diff, const std::vector<SourceEdit>& edits);

// For a test that ran no edited function, lists the files that did change.
void note_changes_elsewhere(Blame& blame, const SourceDiff& diff);

}  // namespace grindgate
