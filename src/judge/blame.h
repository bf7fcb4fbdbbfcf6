#pragma once

#include <cstdint>
#include <vector>

#include "model/results.h"
#include "model/verdict.h"

namespace grindgate {

// Breaks down by function how a cost changed from the baseline's value to `current`. If `baseline`
// is null or lacks the cost, it breaks down `current` itself.
Blame blame_for(Cost cost, std::uint64_t current, const TestResult& test,
                const TestResult* baseline);

// The functions that are the first culprit of one cost in two or more regressed tests, sorted by
// the number of tests.
std::vector<CommonCause> common_causes(const std::vector<TestVerdict>& tests);

}  // namespace grindgate
