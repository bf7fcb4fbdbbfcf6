#pragma once

#include <cstdint>
#include <vector>

#include "model/results.h"
#include "model/source_diff.h"
#include "model/verdict.h"

namespace grindgate {

// Breaks down by function how a cost changed from the baseline's value to `current`. If `baseline`
// is null or lacks the cost, it breaks down `current` itself. `diff` is how the source changed
// since the baseline, or null if that is unknown.
Blame blame_for(Cost cost, std::uint64_t current, const TestResult& test,
                const TestResult* baseline, const SourceDiff* diff = nullptr);

// The same for the cost that explains a metric, in the run of the test that had `counters`.
Blame blame_for(const Metric& metric, const Counters& counters, const TestResult& test,
                const TestResult* baseline);

// The functions that are the first culprit of two or more regressed tests, sorted by the number of
// tests.
std::vector<CommonCause> common_causes(const std::vector<TestVerdict>& tests);

// Finds the culprits of the tests that moved again, now preferring the code that was edited.
void explain_with_sources(Verdict& verdict, const SourceDiff& diff);

}  // namespace grindgate
