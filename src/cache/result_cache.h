#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cache/file_states.h"
#include "cache/recorder.h"
#include "model/results.h"

namespace grindgate {

// A folder of tests' results. Each entry is one file, which appears in one step and checks itself,
// so several runs may share the folder without a lock, and any of them may be killed. A key can
// have several entries, for different contents of the files that its test used.
class ResultCache {
 public:
  // Make it before the tests start. Throws an Error if the folder cannot be made or listed.
  ResultCache(std::filesystem::path folder, std::uint64_t size_limit);

  // The result of an entry whose inputs are all as they were. Its profiles are copied into the new
  // folder `profiles`.
  std::optional<TestResult> find(const std::string& key, const std::filesystem::path& profiles);
  // Stores a measured test. Returns why it did not, such as "uses the network", or an empty text.
  std::string store(const std::string& key, const TestResult& test, const Recordings& recordings);
  // Removes the entry that find() took for this key.
  void remove(const std::string& key);
  // Whether that entry still holds.
  bool still_holds(const std::string& key);
  // Removes the entries that were used longest ago, until the rest are within the limit.
  void trim() const;

  // Call look_again() on it after anything has run that may change files.
  FileStates& files() { return files_; }

 private:
  using States = std::map<Input, std::string>;
  bool holds(const States& states);

  struct Found {
    std::filesystem::path file;
    std::vector<const States::value_type*> states;  // in `found_states_`
  };
  std::filesystem::path folder_;
  std::uint64_t size_limit_;
  std::uint64_t size_used_ = 0;  // by the entries that this run has found or stored
  std::map<std::string, std::vector<std::filesystem::path>> entries_;  // by key, newest first
  FileStates files_;
  std::map<std::string, Found> found_;
  States found_states_;
};

}  // namespace grindgate
