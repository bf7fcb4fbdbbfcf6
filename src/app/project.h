#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "app/options.h"
#include "model/config.h"
#include "model/results.h"

namespace grindgate {

// What every command starts from. Flags for measuring are not yet applied to `settings`.
struct Project {
  Config config;
  std::filesystem::path config_path;  // empty where there is no config
  std::filesystem::path baseline_path;
  std::filesystem::path out;
  std::optional<Results> baseline;  // absent where the file does not exist
  bool baseline_named = false;      // by flag or config, so that `publish` reports its absence
  bool baseline_is_base = false;    // it is the merge base's results, from --against

  const Results* baseline_or_null() const { return baseline ? &*baseline : nullptr; }
};

// Parses a config's text, and looks for its commands on the disk.
Config settings_from(std::string_view text, const std::filesystem::path& config_path);
// The flag's, the config's or the default.
std::filesystem::path baseline_path_for(const Options& options, const Config& config,
                                        const std::filesystem::path& config_path);

// Reads the config and the baseline. A damaged one, or a missing named config, is bad input.
Project load_project(const Options& options);
// The same without the baseline.
Project load_config(const Options& options);

// Reads a results file or a baseline.
Results load_results(const std::filesystem::path& path);

}  // namespace grindgate
