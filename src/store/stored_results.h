#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/detail.h"
#include "store/join.h"

namespace grindgate {

// Reads a results file or a baseline.
Results load_results(const std::filesystem::path& path);

// Reads the detail.json in a test's folder of profiles, if it is there.
std::optional<Detail> load_detail(const std::filesystem::path& out, const TestResult& test);

struct StoredResults {
  std::vector<Part> parts;          // their `profiles` are relative to the output folder
  std::vector<std::string> errors;  // one for each place that should hold results and does not
};

// Reads the results at `places`, or else the last ones in `out`. A folder is searched for files
// named results.json. If it holds both joined results and their parts, only the parts are read.
StoredResults load_stored(const std::vector<std::string>& places, const std::filesystem::path& out);

// Whether load_stored may read the results.json of `out`.
bool may_load_from(const std::vector<std::string>& places, const std::filesystem::path& out);

// Whether the part is the results.json of `out`.
bool is_in(const std::filesystem::path& out, const Part& part);

Joined join_stored(StoredResults stored);

// The merge base's results that runs with --against left beside these, if there are any.
std::optional<Results> load_base_beside(const StoredResults& stored,
                                        const std::filesystem::path& out);

}  // namespace grindgate
