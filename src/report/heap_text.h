#pragma once

#include "model/detail.h"
#include "report/terminal_writer.h"

namespace grindgate {

// The heap over time as a chart of block characters, with its peak marked. `detail.heap` must not
// be empty.
void write_heap_chart(TerminalWriter& writer, const Detail& detail);
// The allocation tree at the peak.
void write_heap_tree(TerminalWriter& writer, const std::vector<HeapRow>& tree);

}  // namespace grindgate
