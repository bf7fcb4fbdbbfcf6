#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/budgets.h"
#include "model/build_source.h"
#include "model/target.h"

namespace grindgate {

// Which tests "grindgate accept" takes: all that were measured, or only those that changed.
enum class AcceptMode { all, changed };
inline constexpr std::array<std::string_view, 2> accept_mode_names = {"all", "changed"};

// Whose profiles stay in the output folder.
enum class KeepProfiles { all, changed, none };
inline constexpr std::array<std::string_view, 3> keep_profiles_names = {"all", "changed", "none"};

// A config. Its paths are absolute, or relative to the current directory.
struct Config {
  Target defaults;  // for a binary that `targets` does not name; has no name or command
  // Each already holds the defaults. One with a command has a working directory, and its program
  // either has a slash or is to be looked up on PATH.
  std::vector<Target> targets;
  std::vector<BuildSource> builds;  // the items of "targets" that name a build folder
  std::vector<std::string> filter;  // globs over the ids to measure; none selects everything
  Budgets budgets;
  std::string baseline;  // empty unless the config names one
  std::string valgrind = "valgrind";
  int reruns = 2;
  AcceptMode accept = AcceptMode::all;
  std::optional<int> jobs;
  std::string drift_since = "90 days";  // or a ref, or a glob over tags
  bool fail_on_improved = false;
  KeepProfiles keep_profiles = KeepProfiles::all;
  std::string cache;  // the folder of the result cache; empty if there is none
  std::uint64_t cache_size = std::uint64_t{1} << 30;
};

}  // namespace grindgate
