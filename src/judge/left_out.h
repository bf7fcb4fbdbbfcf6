#pragma once

#include <set>
#include <vector>

#include "model/verdict.h"

namespace grindgate {

// Makes a test `missing` if the merge base's config measures more of it than the current one. A
// test that is in a worse state already stays in it.
void mark_left_out(std::vector<TestVerdict>& tests, const LeftOut& entry, Severity on_missing);

// The tools that a report should name: none if the whole test is left out.
inline std::set<Tool> lost_tools(const LeftOut& entry) {
  return entry.whole ? std::set<Tool>{} : entry.tools;
}

}  // namespace grindgate
