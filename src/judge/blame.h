#pragma once

#include <cstdint>
#include <vector>

#include "model/results.h"
#include "model/verdict.h"

namespace grindgate {

// Which sites explain how a cost went from the baseline's figure to `current`; or, where
// `baseline` is null or lacks the cost, which make up `current`.
Blame blame_for(Cost cost, std::uint64_t current, const TestResult& test,
                const TestResult* baseline);

// The functions that are the first culprit of one cost in two or more regressed tests, the
// commonest first.
std::vector<CommonCause> common_causes(const std::vector<TestVerdict>& tests);

}  // namespace grindgate
