#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/options.h"
#include "app/output_folder.h"
#include "store/join.h"

namespace grindgate {

struct StoredResults {
  std::vector<Part> parts;          // their `profiles` are relative to the --out folder
  std::vector<std::string> errors;  // for each place that should hold results and does not
};

// Reads the results at `places`, or else the last ones in `out`. A folder is searched for files
// named results.json; there, what `compare` wrote gives way to the results that it was made from.
StoredResults load_stored(const std::vector<std::string>& places, const std::filesystem::path& out);

// Whether the part is the results.json of `out`.
bool is_in(const std::filesystem::path& out, const Part& part);

// Prints each file with its age, since the last results in --out may not be the last run's.
void print_sources(const StoredResults& stored);

Joined join_stored(StoredResults stored);

// What `compare` must leave in --out, since it may be about to read it.
Keep kept_by_compare(const Options& options);

}  // namespace grindgate
