#pragma once

#include <string>
#include <vector>

#include "model/acceptance.h"

namespace grindgate {

// Takes the measured tests that match a pattern, or all of them if there is none, into `baseline`,
// and drops those that are gone. A skipped test is dropped only if a pattern matches it. Refuses a
// pattern that matches nothing, results with nothing to take, and to leave a target with entries
// from two sets of settings.
Acceptance accept_results(const Results& results, Results baseline,
                          const std::vector<std::string>& patterns);

}  // namespace grindgate
