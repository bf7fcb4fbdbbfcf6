#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/target.h"
#include "model/test_request.h"

namespace grindgate {

// What a first config holds. Its paths are relative to it.
struct InitialConfig {
  std::optional<std::string> baseline;
  std::optional<std::string> valgrind;
  TargetOverrides defaults;     // its working directory is not written
  std::vector<Target> targets;  // only their names, commands and working directories are written
  std::optional<BuildSource> build;
  std::vector<std::string> filter;
  std::vector<std::string> unsteady;  // ids of the tests that should only warn
};

// The text of the config, with comments for a new user.
std::string config_text(const InitialConfig& config);

// The key "filter" with these patterns, or an empty text if there is none.
std::string filter_text(const std::vector<std::string>& patterns);

}  // namespace grindgate
