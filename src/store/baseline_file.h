#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/acceptance.h"

namespace grindgate {

// Applies accept_results to the baseline file, which need not exist yet.
Acceptance accept_into(const std::filesystem::path& path, const Results& results,
                       const std::vector<std::string>& patterns);

}  // namespace grindgate
