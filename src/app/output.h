#pragma once

#include <filesystem>

#include "app/console.h"
#include "app/requests.h"
#include "store/output_folder.h"
#include "store/stored_results.h"

namespace grindgate {

std::filesystem::path output_path(const ProjectPaths& paths);

// Locks the output folder, and removes from it what `keep` does not cover.
OutputFolder open_output(const ProjectPaths& paths, Keep keep = Keep::nothing);
// The same, but it keeps the results there if the request may be about to read them.
OutputFolder open_output(const ResultsRequest& request);

// Reads the requested results, and prints which files they are.
StoredResults load_and_announce(const ResultsRequest& request, Console& console);

}  // namespace grindgate
