#include "store/output_folder.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

#include "store/json.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// Not hidden, so that it travels with a CI artifact.
constexpr std::string_view manifest_name = "grindgate-files.txt";
constexpr std::string_view manifest_heading =
    "# grindgate wrote these, and replaces them on its next run.\n";
constexpr std::string_view ignore_name = ".gitignore";
constexpr std::string_view scratch_name = ".grindgate-work";

bool entry_exists(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

bool is_results(std::string_view name) { return name == results_name || name == base_name; }

bool is_profile(std::string_view name) {
  return (name == "profiles" || name.starts_with("profiles/")) && !contains(name, "/../") &&
         !contains(name, "\n");
}

// grindgate creates no symbolic links, so one in a file's path is the user's, and may lead
// anywhere.
bool is_linked(fs::path folder, const fs::path& name) {
  for (const fs::path& step : name) {
    if (fs::is_symlink(folder /= step)) return true;
  }
  return false;
}

// A short, readable file name for a test's id.
std::string profile_slug(const std::string& id) {
  std::string slug = id.substr(0, 80);
  std::ranges::replace_if(
      slug, [](unsigned char c) { return c > 0x7f || (std::isalnum(c) == 0 && c != '.'); }, '_');
  return slug + '-' + digest(id).substr(8);
}

Error not_ours(const fs::path& path) {
  return bad_input(
      "{} is in the way, and grindgate did not write it; move it, or choose another --out",
      path.string());
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, std::vector<std::string_view> reports, Keep keep)
    : path_(std::move(path)), reports_(std::move(reports)), keep_(keep) {
  reports_.insert(reports_.begin(), {results_name, base_name});
  std::error_code error;
  const bool is_new = fs::create_directories(path_, error);
  if (error)
    throw bad_input("cannot make the --out folder {}: {}", path_.string(), error.message());
  lock_ = lock_folder(path_, false);
  read_manifest();
  remove_stale();
  // A path such as "missing/.." also counts as created, but names a folder of the user's.
  if (is_new && fs::is_empty(path_)) write(ignore_name, "*\n");
  for (const std::string_view name : reports_) {
    if (!is_results(name) || !keeps_results()) check_is_ours(name);
  }
  const fs::path profiles = path_ / "profiles";
  if (keep == Keep::nothing && entry_exists(profiles) &&
      !fs::is_directory(fs::symlink_status(profiles)))
    throw not_ours(profiles);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(path_ / scratch_name, ignored);
}

bool OutputFolder::is_report(std::string_view name) const {
  return std::ranges::count(reports_, name) > 0;
}

void OutputFolder::read_manifest() {
  if (entry_exists(path_ / manifest_name)) {
    const std::string manifest = read_file(path_ / manifest_name);
    if (!manifest.starts_with(manifest_heading)) throw not_ours(path_ / manifest_name);
    for (const std::string_view name : split(manifest, '\n')) {
      if (is_report(name) || is_profile(name) || name == ignore_name) ours_.emplace(name);
    }
  }
  // Results that were copied here without the manifest, as from a CI artifact, are still ours.
  const fs::path results = path_ / results_name;
  if (!ours_.contains(std::string(results_name)) && fs::is_regular_file(results) &&
      looks_like_results(read_file(results))) {
    ours_.emplace(results_name);
  }
}

void OutputFolder::save_manifest() const {
  std::string manifest(manifest_heading);
  for (const std::string& name : ours_) manifest.append(name).append(1, '\n');
  write_atomically(path_ / manifest_name, manifest);
}

void OutputFolder::check_is_ours(std::string_view name) {
  if (!ours_.contains(std::string(name)) && entry_exists(path_ / name))
    throw not_ours(path_ / name);
}

void OutputFolder::remove_ours(const std::function<bool(const std::string&)>& is_unwanted) {
  // Backwards, so that the reports go first and a folder after its files.
  const std::vector<std::string> names(ours_.rbegin(), ours_.rend());
  for (const std::string& name : names) {
    if (!is_unwanted(name)) continue;
    const fs::path file = path_ / name;
    std::error_code error;
    if (!is_linked(path_, name)) fs::remove(file, error);
    if (error && error != std::errc::directory_not_empty) {
      throw refusal("cannot remove the stale {}: {}", file.string(), error.message());
    }
    if (!error) ours_.erase(name);
  }
  if (ours_.empty()) {
    fs::remove(path_ / manifest_name);
  } else if (ours_.size() != names.size()) {
    save_manifest();
  }
}

void OutputFolder::remove_stale() {
  remove_ours([&](const std::string& name) {
    if (name == ignore_name) return false;
    return is_report(name) ? !is_results(name) || !keeps_results() : !keeps_profiles();
  });
  fs::remove_all(path_ / scratch_name);
  remove_temporary_files(path_);
}

void OutputFolder::remove_profiles(const std::set<std::string>& folders) {
  if (folders.empty()) return;
  // "profiles" itself goes only if it is empty.
  remove_ours([&](const std::string& name) {
    const std::string folder = name.substr(0, name.find('/', sizeof "profiles"));
    return name == "profiles" || (is_profile(name) && folders.contains(folder));
  });
}

fs::path OutputFolder::scratch() {
  fs::create_directory(path_ / scratch_name);
  return fs::canonical(path_ / scratch_name);
}

void OutputFolder::keep_profiles(Results& results, const std::string& prefix) {
  const std::string inside = scratch().string() + '/';
  std::map<std::string, std::string> moves;
  const auto plan_move = [&](TestResult& test) {
    if (!test.profiles.starts_with(inside)) return;
    if (!moves.contains(test.profiles) && fs::is_directory(test.profiles)) {
      std::string destination = "profiles/" + prefix + profile_slug(test.id);
      while (entry_exists(path_ / destination) || !ours_.insert(destination).second)
        destination += '+';
      for (const auto& entry : fs::recursive_directory_iterator(test.profiles)) {
        const std::string name = destination / entry.path().lexically_relative(test.profiles);
        if (is_profile(name)) ours_.insert(name);
      }
      moves.emplace(test.profiles, destination);
    }
    test.profiles = moves.contains(test.profiles) ? moves.at(test.profiles) : "";
  };
  std::ranges::for_each(results.tests, plan_move);
  std::ranges::for_each(results.setups, plan_move);
  if (moves.empty()) return;
  if (!entry_exists(path_ / "profiles")) ours_.emplace("profiles");
  save_manifest();
  fs::create_directories(path_ / "profiles");
  for (const auto& [from, destination] : moves) fs::rename(from, path_ / destination);
}

void OutputFolder::write(std::string_view name, std::string_view content) {
  check_is_ours(name);
  ours_.emplace(name);
  save_manifest();
  write_atomically(path_ / name, content);
}

}  // namespace grindgate
