#include "app/project.h"

#include "app/output_folder.h"
#include "config/config.h"
#include "os/files.h"
#include "store/json.h"

namespace grindgate {
namespace fs = std::filesystem;

Config settings_from(std::string_view text, const fs::path& config_path) {
  return parse_config(text, config_path, [](const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
  });
}

fs::path baseline_path_for(const Options& options, const Config& config,
                           const fs::path& config_path) {
  if (options.baseline) return *options.baseline;
  if (!config.baseline.empty()) return config.baseline;
  return config_path.parent_path() / "grindgate.baseline.json";
}

Project load_config(const Options& options) {
  Project project{.config_path = options.config.value_or("grindgate.yml"),
                  .out = output_path(options)};
  if (!options.config && !fs::exists(fs::symlink_status(project.config_path))) {
    if (fs::exists("grindgate.yaml")) {
      throw bad_input(
          "grindgate.yaml would be ignored; rename it to grindgate.yml, or name it with --config");
    }
    project.config_path.clear();
  }
  const std::string text =
      project.config_path.empty() ? "" : read_file(project.config_path, max_config_bytes);
  project.config = settings_from(text, project.config_path);
  project.baseline_path = baseline_path_for(options, project.config, project.config_path);
  project.baseline_named = options.baseline || !project.config.baseline.empty();
  // Each run would be judged against the one before, so a second try would always pass.
  if (!options.baseline && fs::weakly_canonical(fs::absolute(project.baseline_path)) ==
                               fs::weakly_canonical(fs::absolute(project.out / results_name))) {
    throw bad_input("{}: the baseline is the file that each run replaces; name one outside {}",
                    project.config_path.string(), project.out.string());
  }
  return project;
}

Project load_project(const Options& options) {
  Project project = load_config(options);
  // A broken link is read, and so reported: it must not pass for a first run.
  if (fs::exists(fs::symlink_status(project.baseline_path)))
    project.baseline = load_results(project.baseline_path);
  return project;
}

Results load_results(const fs::path& path) {
  return results_from_json(read_file(path), path.string());
}

}  // namespace grindgate
