#pragma once

#include <string>
#include <vector>

#include "model/results.h"

// The figures of the measured tests and set-ups, as the JSON that benchmark trackers read. If
// `only` has patterns, tests that match none of them are left out.
namespace grindgate {

// The Bencher Metric Format, for "bencher run --adapter json".
std::string bencher_json(const Results& results, const std::vector<std::string>& only);
// For github-action-benchmark's tool "customSmallerIsBetter".
std::string github_benchmark_json(const Results& results, const std::vector<std::string>& only);

}  // namespace grindgate
