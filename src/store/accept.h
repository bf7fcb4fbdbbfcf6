#pragma once

#include <string>
#include <vector>

#include "model/results.h"

namespace grindgate {

// A new baseline, and the ids that tell how it differs from the old one.
struct Acceptance {
  Results baseline;
  std::vector<std::string> added;
  std::vector<std::string> updated;
  std::vector<std::string> dropped;
  std::vector<std::string> unchanged;
  std::vector<std::string> passed_over;  // not measured, so any entry stays as it was
};

// Takes the measured tests that match a pattern, or all of them if there is none, into `baseline`,
// and drops those that are gone. A skipped test is dropped only if a pattern matches it. Refuses a
// pattern that matches nothing, results with nothing to take, and to leave a target with entries
// from two sets of settings.
Acceptance accept_results(const Results& results, Results baseline,
                          const std::vector<std::string>& patterns);

}  // namespace grindgate
