#include "cli/stored_results.h"

#include <algorithm>

#include "base/error.h"
#include "cli/project.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> results_files_in(const fs::path& place) {
  if (!fs::is_directory(place))
    return fs::exists(place) ? std::vector{place} : std::vector<fs::path>{};
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(place, fs::directory_options::skip_permission_denied)) {
    if (entry.path().filename() == results_name) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Part load_part(const fs::path& file, const fs::path& out) {
  Part part{file.string(), load_results(file)};
  const fs::path way = fs::relative(fs::absolute(file).parent_path(), fs::absolute(out));
  for (TestResult& test : part.results.tests) {
    if (!test.profiles.empty()) test.profiles = (way / test.profiles).lexically_normal();
  }
  return part;
}

}  // namespace

StoredResults load_stored(const std::vector<std::string>& places, const fs::path& out) {
  if (places.empty()) {
    if (fs::exists(out / results_name)) return {{load_part(out / results_name, out)}};
    throw bad_input("there are no results in {}; run \"grindgate run\" first, or name the results",
                    out.string());
  }
  if (places.size() == 1 && !fs::exists(places[0]))
    throw bad_input("the results {} do not exist", places[0]);

  StoredResults stored;
  for (const std::string& place : places) {
    std::vector<Part> found;
    for (const fs::path& file : results_files_in(place)) found.push_back(load_part(file, out));
    const auto is_copy = [](const Part& part) { return part.results.joined; };
    if (!std::ranges::all_of(found, is_copy)) std::erase_if(found, is_copy);
    if (found.empty())
      stored.faults.push_back(fmt::format("missing results: there are none at {}", place));
    std::ranges::move(found, std::back_inserter(stored.parts));
  }
  return stored;
}

Joined join_stored(StoredResults stored) {
  Joined joined = join_results(std::move(stored.parts));
  for (const std::string& fault : stored.faults) {
    joined.faults.push_back(fault);
    joined.results.problems.push_back(fault);
  }
  return joined;
}

Keep kept_by_compare(const Options& options) {
  std::error_code ignored;
  const auto real = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  const auto holds_them = [&](const std::string& place) {
    const fs::path way = real(output_path(options) / results_name).lexically_relative(real(place));
    return !way.empty() && *way.begin() != "..";
  };
  const bool reads_them =
      options.operands.empty() || std::ranges::any_of(options.operands, holds_them);
  return reads_them ? Keep::results_and_profiles : Keep::profiles;
}

}  // namespace grindgate
