#pragma once

#include <filesystem>

#include "app/requests.h"
#include "report/init_text.h"

namespace grindgate {

// How to run, from the shell, from CTest and on GitHub, the gate that `init` has written to
// `config_path`. `targets` are the request's binaries, and `root` is the repository's, if any.
InitHints init_hints(const InitRequest& request, const std::vector<Target>& targets,
                     const std::filesystem::path& config_path, const std::filesystem::path& root);

}  // namespace grindgate
