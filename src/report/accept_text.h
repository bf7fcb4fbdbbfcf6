#pragma once

#include <string>
#include <vector>

#include "model/acceptance.h"

// What `accept` prints. Each text ends in a newline and is safe for a CI log.
namespace grindgate {

// `over_ceiling` are the accepted tests that still break a ceiling.
std::string acceptance_text(const Acceptance& done, const Results& results,
                            const std::string& baseline_path,
                            const std::vector<std::string>& over_ceiling);

std::string rename_text(const Acceptance& done, const std::string& baseline_path);

}  // namespace grindgate
