#include "cli/project.h"

#include "cli/output_folder.h"
#include "os/files.h"
#include "results/json.h"
#include "settings/settings.h"

namespace grindgate {
namespace fs = std::filesystem;

Settings settings_from(std::string_view text, const fs::path& config_path) {
  return parse_settings(text, config_path, [](const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
  });
}

fs::path baseline_path_for(const Options& options, const Settings& settings,
                           const fs::path& config_path) {
  if (options.baseline) return *options.baseline;
  if (!settings.baseline.empty()) return settings.baseline;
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
  project.settings = settings_from(text, project.config_path);
  project.baseline_path = baseline_path_for(options, project.settings, project.config_path);
  project.baseline_named = options.baseline || !project.settings.baseline.empty();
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
