#pragma once

#include "model/detail.h"
#include "report/page.h"

namespace grindgate {

// The heap over time as a chart of block characters, with its peak marked. `heap` has a sample.
void write_heap_chart(Page& page, const Detail& detail);
// The allocation tree at the peak.
void write_heap_tree(Page& page, const std::vector<HeapRow>& tree);

}  // namespace grindgate
