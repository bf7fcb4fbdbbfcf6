#include "app/output_folder.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <vector>

#include "store/json.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// Not hidden, so that it travels with a CI artifact.
constexpr std::string_view ledger_name = "grindgate-files.txt";
constexpr std::string_view ledger_heading =
    "# grindgate wrote these, and replaces them on its next run.\n";
constexpr std::string_view ignore_name = ".gitignore";
constexpr std::string_view scratch_name = ".grindgate-work";
constexpr std::array<std::string_view, 6> report_names = {
    results_name, base_name, "junit.xml", "report.md", "report.html", "summary.json"};

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

bool is_report(std::string_view name) { return std::ranges::count(report_names, name) > 0; }

bool is_results(std::string_view name) { return name == results_name || name == base_name; }

bool is_profile(std::string_view name) {
  return (name == "profiles" || name.starts_with("profiles/")) && !contains(name, "/../") &&
         !contains(name, "\n");
}

// grindgate makes no links, so one on the way to a file is the user's, and may lead anywhere.
bool is_linked(fs::path folder, const fs::path& name) {
  for (const fs::path& step : name) {
    if (fs::is_symlink(folder /= step)) return true;
  }
  return false;
}

// Readable, short, and never a path.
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

fs::path output_path(const Options& options) { return options.out.value_or("grindgate-out"); }

void remove_temporary_files(const fs::path& folder) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (glob_match(".grindgate-[0-9]*.tmp", entry.path().filename())) fs::remove(entry);
  }
}

OutputFolder::OutputFolder(const Options& options, Keep keep)
    : path_(output_path(options)), keep_(keep) {
  std::error_code error;
  const bool is_fresh = fs::create_directories(path_, error);
  if (error)
    throw bad_input("cannot make the --out folder {}: {}", path_.string(), error.message());
  if (options.baseline && !keeps_results() &&
      fs::equivalent(*options.baseline, path_ / results_name, error)) {
    throw bad_input(
        "the baseline {} would be replaced by this run's results; copy it, or choose another --out",
        *options.baseline);
  }
  lock_ = lock_folder(path_, false);
  read_ledger();
  remove_stale();
  // "missing/.." is made too, yet names a folder of the user's.
  if (is_fresh && fs::is_empty(path_)) write(ignore_name, "*\n");
  for (const std::string_view name : report_names) {
    if (!is_results(name) || !keeps_results()) check_is_ours(name);
  }
  const fs::path profiles = path_ / "profiles";
  if (keep == Keep::nothing && is_there(profiles) &&
      !fs::is_directory(fs::symlink_status(profiles)))
    throw not_ours(profiles);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(path_ / scratch_name, ignored);
}

void OutputFolder::read_ledger() {
  if (is_there(path_ / ledger_name)) {
    const std::string ledger = read_file(path_ / ledger_name);
    if (!ledger.starts_with(ledger_heading)) throw not_ours(path_ / ledger_name);
    for (const std::string_view name : split(ledger, '\n')) {
      if (is_report(name) || is_profile(name) || name == ignore_name) ours_.emplace(name);
    }
  }
  // Results that were copied here alone, as from an artifact, show whose they are.
  const fs::path results = path_ / results_name;
  if (!ours_.contains(std::string(results_name)) && fs::is_regular_file(results) &&
      looks_like_results(read_file(results))) {
    ours_.emplace(results_name);
  }
}

void OutputFolder::save_ledger() const {
  std::string ledger(ledger_heading);
  for (const std::string& name : ours_) ledger.append(name).append(1, '\n');
  write_atomically(path_ / ledger_name, ledger);
}

void OutputFolder::check_is_ours(std::string_view name) {
  if (!ours_.contains(std::string(name)) && is_there(path_ / name)) throw not_ours(path_ / name);
}

void OutputFolder::remove_stale() {
  // Backwards, so that the reports go first and a folder after its files.
  const std::vector<std::string> names(ours_.rbegin(), ours_.rend());
  for (const std::string& name : names) {
    if (name == ignore_name) continue;
    if (is_report(name) ? is_results(name) && keeps_results() : keep_ != Keep::nothing) continue;
    const fs::path file = path_ / name;
    std::error_code error;
    if (!is_linked(path_, name)) fs::remove(file, error);
    if (error && error != std::errc::directory_not_empty) {
      throw refusal("cannot remove the stale {}: {}", file.string(), error.message());
    }
    if (!error) ours_.erase(name);
  }
  fs::remove_all(path_ / scratch_name);
  remove_temporary_files(path_);
  if (ours_.empty()) {
    fs::remove(path_ / ledger_name);
  } else if (ours_.size() != names.size()) {
    save_ledger();
  }
}

fs::path OutputFolder::scratch() {
  fs::create_directory(path_ / scratch_name);
  return fs::canonical(path_ / scratch_name);
}

void OutputFolder::keep_profiles(Results& results) {
  const std::string inside = scratch().string() + '/';
  std::map<std::string, std::string> moves;
  for (TestResult& test : results.tests) {
    if (!test.profiles.starts_with(inside)) continue;
    if (!moves.contains(test.profiles) && fs::is_directory(test.profiles)) {
      std::string home = "profiles/" + profile_slug(test.id);
      while (is_there(path_ / home) || !ours_.insert(home).second) home += '+';
      for (const auto& entry : fs::recursive_directory_iterator(test.profiles)) {
        const std::string name = home / entry.path().lexically_relative(test.profiles);
        if (is_profile(name)) ours_.insert(name);
      }
      moves.emplace(test.profiles, home);
    }
    test.profiles = moves.contains(test.profiles) ? moves.at(test.profiles) : "";
  }
  if (moves.empty()) return;
  if (!is_there(path_ / "profiles")) ours_.emplace("profiles");
  save_ledger();
  fs::create_directories(path_ / "profiles");
  for (const auto& [from, home] : moves) fs::rename(from, path_ / home);
}

void OutputFolder::write(std::string_view name, std::string_view content) {
  check_is_ours(name);
  ours_.emplace(name);
  save_ledger();
  write_atomically(path_ / name, content);
}

void remove_stale_reports(const Options& options, Keep keep) noexcept {
  try {
    if (fs::is_directory(output_path(options))) const OutputFolder cleared(options, keep);
  } catch (const std::exception&) {
    // The error that ended the command is the one to tell.
  }
}

}  // namespace grindgate
