#pragma once

#include <filesystem>
#include <functional>

#include "model/acceptance.h"

namespace grindgate {

// Replaces the baseline in a file with the one that `update` makes of it. If the file does not
// exist yet, `update` gets an empty baseline.
Acceptance update_baseline(const std::filesystem::path& path,
                           const std::function<Acceptance(Results)>& update);

}  // namespace grindgate
