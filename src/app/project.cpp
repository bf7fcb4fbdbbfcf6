#include "app/project.h"

#include "app/output.h"
#include "config/config.h"
#include "os/files.h"
#include "store/stored_results.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;

Config config_from(std::string_view text, const fs::path& config_path) {
  return parse_config(text, config_path, [](const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
  });
}

fs::path baseline_path_for(const ProjectPaths& paths, const Config& config,
                           const Project& project) {
  if (!paths.baseline && config.baseline.empty())
    return project.config_path.parent_path() / "grindgate.baseline.json";
  return replace_all(paths.baseline.value_or(config.baseline), "{arch}", project.architecture);
}

std::string_view architecture_of(const Results& results) {
  for (const auto& [target, conditions] : results.conditions) {
    // The name goes into a path, so it is never the file's own text.
    if (const auto found = conditions.settings.find("architecture");
        found != conditions.settings.end())
      return found->second == "aarch64" ? "aarch64" : "x86-64";
  }
  return own_architecture;
}

Project load_config(const ProjectPaths& paths, std::string_view architecture) {
  Project project{.config_path = paths.config.value_or("grindgate.yml"),
                  .architecture = architecture};
  if (!paths.config && !fs::exists(fs::symlink_status(project.config_path))) {
    if (fs::exists("grindgate.yaml")) {
      throw bad_input(
          "grindgate.yaml would be ignored; rename it to grindgate.yml, or name it with --config");
    }
    project.config_path.clear();
  }
  const std::string text =
      project.config_path.empty() ? "" : read_file(project.config_path, max_config_bytes);
  project.config = config_from(text, project.config_path);
  project.baseline_path = baseline_path_for(paths, project.config, project);
  project.baseline_named = paths.baseline || !project.config.baseline.empty();
  // Each run would be judged against the one before, so a second try would always pass.
  if (!paths.baseline &&
      fs::weakly_canonical(fs::absolute(project.baseline_path)) ==
          fs::weakly_canonical(fs::absolute(output_path(paths) / results_name))) {
    throw bad_input("{}: the baseline is the file that each run replaces; name one outside {}",
                    project.config_path.string(), output_path(paths).string());
  }
  return project;
}

Project load_project(const ProjectPaths& paths, std::string_view architecture) {
  Project project = load_config(paths, architecture);
  // A broken link is read, and so reported: it must not pass for a first run.
  if (fs::exists(fs::symlink_status(project.baseline_path)))
    project.baseline = load_results(project.baseline_path);
  return project;
}

Config config_at(const Repository& repository, const std::string& commit, const Project& project) {
  const fs::path path = project.config_path.empty() ? "grindgate.yml" : project.config_path;
  const FileVersion file = repository.file_at(commit, path);
  return file.in_git ? config_from(file.text.value_or(""), path) : project.config;
}

}  // namespace grindgate
