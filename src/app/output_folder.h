#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "app/options.h"
#include "model/results.h"
#include "os/files.h"

namespace grindgate {

inline constexpr std::string_view results_name = "results.json";
inline constexpr std::string_view base_name = "base.json";  // the merge base's results

std::filesystem::path output_path(const Options& options);

// Removes what a killed write_atomically left in a folder. The caller holds the folder's lock.
void remove_temporary_files(const std::filesystem::path& folder);

// What an earlier command left that is not stale yet.
enum class Keep { nothing, profiles, results_and_profiles };

// The --out folder, locked while this lives. A file's name goes into a ledger there before the file
// is written, and only files in the ledger are ever replaced or deleted, so a kill at any moment
// leaves nothing that the next run cannot tell from the user's own.
class OutputFolder {
 public:
  // Makes the folder, with a .gitignore, or removes what is stale in it. Bad input if a file that
  // grindgate did not write has the name of a report.
  explicit OutputFolder(const Options& options, Keep keep = Keep::nothing);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& path() const { return path_; }
  bool keeps_results() const { return keep_ == Keep::results_and_profiles; }
  // The results that were kept turn out to be stale.
  void release_results() {
    keep_ = Keep::profiles;
    remove_stale();
  }

  // An absolute folder in here for work in progress. It is removed with all that it holds by the
  // destructor or, after a kill, by the next run.
  std::filesystem::path scratch();
  // Moves each folder in scratch() that a test's `profiles` names by its absolute path to
  // profiles/SLUG, and points `profiles` there. Call it once, before the results are written.
  void keep_profiles(Results& results);
  // Writes results.json or a report atomically.
  void write(std::string_view name, std::string_view content);

 private:
  void read_ledger();
  void save_ledger() const;
  void check_is_ours(std::string_view name);
  void remove_stale();

  std::filesystem::path path_;
  Keep keep_;
  Descriptor lock_;
  std::set<std::string> ours_;
};

// For a command that failed: removes the stale reports, if there are any and it can.
void remove_stale_reports(const Options& options, Keep keep) noexcept;

}  // namespace grindgate
