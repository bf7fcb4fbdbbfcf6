#include "app/stored_results.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "app/project.h"
#include "report/log_safe.h"
#include "util/error.h"
#include "util/format.h"
#include "util/text.h"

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

// What `compare` made gives way to the results that it came from, unless it has a target that they
// lack, which would drop out of the verdict unseen. In `out` it is stale whatever it has.
void drop_copies(std::vector<Part>& parts, const fs::path& out) {
  if (std::ranges::all_of(parts, [](const Part& part) { return part.results.joined; })) return;
  std::set<std::string> targets;
  for (const Part& part : parts) {
    if (part.results.joined) continue;
    for (const TestResult& test : part.results.tests) targets.insert(target_of(test.id));
  }
  const auto is_known = [&](const TestResult& test) {
    return targets.contains(target_of(test.id));
  };
  std::erase_if(parts, [&](const Part& part) {
    return part.results.joined &&
           (is_in(out, part) || std::ranges::all_of(part.results.tests, is_known));
  });
}

}  // namespace

bool is_in(const fs::path& out, const Part& part) {
  std::error_code absent;
  return fs::equivalent(part.file, out / results_name, absent);
}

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
    drop_copies(found, out);
    if (found.empty())
      stored.errors.push_back(fmt::format("missing results: there are none at {}", place));
    std::ranges::move(found, std::back_inserter(stored.parts));
  }
  return stored;
}

void print_sources(const StoredResults& stored) {
  for (const Part& part : stored.parts) {
    const std::chrono::duration<double> age =
        fs::file_time_type::clock::now() - fs::last_write_time(part.file);
    fmt::print("{}\n",
               escape_log_commands(fmt::format("Using {}, written {} ago", clean_line(part.file),
                                               format_seconds(std::max(age.count(), 0.0)))));
  }
}

Joined join_stored(StoredResults stored) {
  Joined joined = join_results(std::move(stored.parts));
  for (const std::string& error_at : stored.errors) {
    joined.errors.push_back(error_at);
    joined.results.problems.push_back(error_at);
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
