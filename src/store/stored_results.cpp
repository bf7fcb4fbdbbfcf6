#include "store/stored_results.h"

#include <algorithm>
#include <set>

#include "os/gzip.h"
#include "store/json.h"
#include "store/output_folder.h"
#include "util/error.h"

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
  const fs::path relative = fs::relative(fs::absolute(file).parent_path(), fs::absolute(out));
  for (auto* entries : {&part.results.tests, &part.results.setups}) {
    for (TestResult& test : *entries) {
      if (!test.profiles.empty()) test.profiles = (relative / test.profiles).lexically_normal();
    }
  }
  return part;
}

// Drops joined results where their parts are present too. Joined results that have a target which
// the parts lack are kept, or that target would silently leave the verdict. Those in `out` are
// always stale.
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

Results load_results(const fs::path& path) {
  return results_from_json(read_file(path), path.string());
}

std::optional<Detail> load_detail(const fs::path& out, const TestResult& test) {
  // Imported profiles, and those of release 0.1.0, are not compressed.
  for (const char* name : {"detail.json.gz", "detail.json"}) {
    // `profiles` may lead out of the output folder, which need not exist.
    const fs::path file = fs::weakly_canonical(fs::absolute(out / test.profiles / name));
    if (!test.profiles.empty() && fs::exists(file))
      return detail_from_json(read_gzip(file), file.string());
  }
  return std::nullopt;
}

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

Joined join_stored(StoredResults stored) {
  Joined joined = join_results(std::move(stored.parts));
  for (const std::string& error : stored.errors) {
    joined.errors.push_back(error);
    joined.results.problems.push_back(error);
  }
  return joined;
}

bool may_load_from(const std::vector<std::string>& places, const fs::path& out) {
  std::error_code ignored;
  const auto real = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  const auto holds_them = [&](const std::string& place) {
    const fs::path relative = real(out / results_name).lexically_relative(real(place));
    return !relative.empty() && *relative.begin() != "..";
  };
  return places.empty() || std::ranges::any_of(places, holds_them);
}

std::optional<Results> load_base_beside(const StoredResults& stored, const fs::path& out) {
  std::vector<std::string> files(stored.parts.size());
  std::ranges::transform(stored.parts, files.begin(), [](const Part& part) {
    return fs::path(part.file).replace_filename(base_name).string();
  });
  const auto holds_results = [](const std::string& file) {
    return fs::is_regular_file(file) && looks_like_results(read_file(file));
  };
  if (std::ranges::none_of(files, holds_results)) return std::nullopt;
  return join_stored(load_stored(files, out)).results;
}

}  // namespace grindgate
