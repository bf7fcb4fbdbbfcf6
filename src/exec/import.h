#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/results.h"
#include "profile/code_index.h"

namespace grindgate {

// Turns callgrind and massif files into results: one test named `id`, or else one for each command
// that the files name. The files are copied into `folder`, with a subfolder for each test.
Results import_profiles(const std::vector<std::string>& files, const std::optional<std::string>& id,
                        CodeIndex& index, const std::filesystem::path& folder);

}  // namespace grindgate
