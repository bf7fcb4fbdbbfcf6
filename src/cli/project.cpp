#include "cli/project.h"

#include "cli/output_folder.h"
#include "os/files.h"
#include "results/json.h"
#include "settings/settings.h"

namespace grindgate {
namespace fs = std::filesystem;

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
  project.settings = parse_settings(text, project.config_path, [](const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
  });

  project.baseline_path = options.baseline.value_or(project.settings.baseline);
  project.baseline_named = !project.baseline_path.empty();
  if (!project.baseline_named)
    project.baseline_path = project.config_path.parent_path() / "grindgate.baseline.json";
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
