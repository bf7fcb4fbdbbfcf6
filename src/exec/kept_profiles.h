#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "model/detail.h"
#include "model/metrics.h"

namespace grindgate {

// The name under which a raw profile is kept, such as "callgrind.out.1".
std::string kept_name(Tool tool, std::size_t number);

// The raw profiles and the Detail of each test, in a folder for each test. Several threads may use
// it at once.
class KeptProfiles {
 public:
  explicit KeptProfiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::filesystem::path folder_of(std::size_t test) const { return folder_ / std::to_string(test); }
  // Copies the named files from the folder `source`, and stores the tool's part of the test's
  // Detail. Both replace those of an earlier run under the same tool.
  void keep(std::size_t test, Tool tool, const std::filesystem::path& source,
            const std::vector<std::string>& names, Detail part);

 private:
  std::filesystem::path folder_;
  std::mutex mutex_;
};

}  // namespace grindgate
