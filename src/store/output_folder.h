#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/results.h"
#include "os/files.h"

namespace grindgate {

inline constexpr std::string_view results_name = "results.json";
inline constexpr std::string_view base_name = "base.json";  // the merge base's results

// What to keep of the files that an earlier command left in the output folder.
enum class Keep { nothing, profiles, results_and_profiles };

// The output folder, which is locked while this object lives. Each file's name is added to a
// manifest there before the file is written, and only files in the manifest are ever replaced or
// deleted. So even after a kill, the next run can tell grindgate's files from the user's.
class OutputFolder {
 public:
  // Creates the folder with a .gitignore, or removes the stale files from it. `reports` are the
  // names of the report files. Throws an Error if a file of the user's has one of those names.
  OutputFolder(std::filesystem::path path, std::vector<std::string_view> reports, Keep keep);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& path() const { return path_; }
  bool keeps_results() const { return keep_ == Keep::results_and_profiles; }
  // Whether the profiles here are those of an earlier command.
  bool keeps_profiles() const { return keep_ != Keep::nothing; }
  // Removes the results that were kept, once it is known that they are stale.
  void remove_results() {
    keep_ = Keep::profiles;
    remove_stale();
  }

  // The absolute path of a folder in here for work in progress. The destructor removes it or, after
  // a kill, the next run does.
  std::filesystem::path scratch();
  // Moves each test's `profiles` folder from scratch() to profiles/, and updates the test. Call it
  // before the results are written. `prefix` starts the name of each folder.
  void keep_profiles(Results& results, const std::string& prefix = "");
  // Removes folders that keep_profiles() made, which are given as in TestResult::profiles.
  void remove_profiles(const std::set<std::string>& folders);
  // Writes results or a report atomically.
  void write(std::string_view name, std::string_view content);

 private:
  bool is_report(std::string_view name) const;
  void read_manifest();
  void save_manifest() const;
  void check_is_ours(std::string_view name);
  void remove_stale();
  void remove_ours(const std::function<bool(const std::string&)>& is_unwanted);

  std::filesystem::path path_;
  std::vector<std::string_view> reports_;  // with the results files
  Keep keep_;
  Descriptor lock_;
  std::set<std::string> ours_;
};

}  // namespace grindgate
