#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/acceptance.h"

namespace grindgate {

// Tells whether a test differs enough from its baseline entry to replace it.
using ChangeTest = std::function<bool(const TestResult& test, const TestResult& entry)>;

// Takes the measured tests and set-ups that match a pattern, or all of them if there is none, into
// `baseline`, and drops those that are gone. If `has_changed` is given, the entries for which it is
// false keep their figures. An entry follows its test to a new index or name.
//
// A skipped test is dropped only if a pattern matches it. A target that the run may only have left
// out is dropped only if a pattern starts with its name. Refuses a pattern that matches nothing,
// results with nothing to take, and to leave a target with entries from two sets of settings.
Acceptance accept_results(const Results& results, Results baseline,
                          const std::vector<std::string>& patterns,
                          const ChangeTest& has_changed = {});

}  // namespace grindgate
