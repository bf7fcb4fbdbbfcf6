#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "app/requests.h"
#include "model/config.h"
#include "model/results.h"
#include "util/architecture.h"
#include "vcs/git.h"

namespace grindgate {

// A project's config and baseline.
struct Project {
  Config config;
  std::filesystem::path config_path;                 // empty if there is no config
  std::string_view architecture = own_architecture;  // replaces "{arch}" in a baseline's path
  std::filesystem::path baseline_path;
  std::optional<Results> baseline;  // absent if the file does not exist
  bool baseline_named = false;      // by the request or the config, so it must exist
  bool baseline_is_base = false;    // it holds the merge base's results

  const Results* baseline_or_null() const { return baseline ? &*baseline : nullptr; }
  void compare_with_base(Results base) {
    baseline = std::move(base);
    baseline_is_base = true;
  }
};

// Reads the config and the baseline. Throws an Error if either is damaged, or a named config is
// missing.
Project load_project(const ProjectPaths& paths, std::string_view architecture = own_architecture);
// The same without the baseline.
Project load_config(const ProjectPaths& paths, std::string_view architecture = own_architecture);
// The architecture on which the results were measured, and so whose baseline they belong with.
std::string_view architecture_of(const Results& results);

// Parses a config's text, and looks for its commands on the disk.
Config config_from(std::string_view text, const std::filesystem::path& config_path);
// The project's config as it is in a commit. A config that git does not track, such as a generated
// one, counts as unchanged.
Config config_at(const Repository& repository, const std::string& commit, const Project& project);

// The request's path, else the config's, else the default.
std::filesystem::path baseline_path_for(const ProjectPaths& paths, const Config& config,
                                        const Project& project);

}  // namespace grindgate
