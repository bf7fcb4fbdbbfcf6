#include "config/writer.h"

#include <fmt/ranges.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string yaml_string(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

std::string yaml_list(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), yaml_string);
  return '[' + join(texts, ", ") + ']';
}

std::string build_text(const BuildSource& build) {
  std::string selection;
  const auto add = [&](const std::string& key, const std::string& value) {
    selection += fmt::format("      {}: {}\n", key, value);
  };
  const BuildFilter& filter = build.filter;
  if (build.config) add("config", yaml_string(*build.config));
  if (filter.tests) add("tests", yaml_string(*filter.tests));
  if (filter.exclude) add("exclude", yaml_string(*filter.exclude));
  if (!filter.labels.empty()) add(build.label_key(), yaml_list(filter.labels));
  if (!filter.exclude_labels.empty())
    add("exclude_" + build.label_key(), yaml_list(filter.exclude_labels));
  return fmt::format("targets:\n  - {}:{}{}\n{}\n", build.key(),
                     selection.empty() ? " " : "\n      build: ", yaml_string(build.folder),
                     selection);
}

std::string defaults_text(const InitialConfig& config) {
  std::string text;
  if (config.baseline) text += "baseline: " + yaml_string(*config.baseline) + '\n';
  if (config.valgrind) text += "valgrind: " + yaml_string(*config.valgrind) + '\n';
  const TargetOverrides& defaults = config.defaults;
  if (defaults.timeout) text += fmt::format("timeout: {}\n", *defaults.timeout);
  if (defaults.isolation)
    text += fmt::format("isolation: {}\n", name_in(isolation_names, *defaults.isolation));
  if (!defaults.env.empty()) text += "env:\n";
  for (const auto& [name, value] : defaults.env)
    text += fmt::format("  {}: {}\n", yaml_string(name), yaml_string(value));
  return text;
}

std::string targets_text(const std::vector<Target>& targets) {
  if (targets.empty()) return "";
  std::string text = "targets:\n";
  for (const Target& target : targets) {
    text += fmt::format("  - name: {}\n    command: {}\n", yaml_string(target.name),
                        yaml_list(target.command));
    if (!target.sizes.empty())
      text += fmt::format("    sizes: [{}]\n", fmt::join(target.sizes, ", "));
    if (target.working_directory != "." && target.working_directory != "./")
      text += "    working_directory: " + yaml_string(target.working_directory) + '\n';
  }
  return text + '\n';
}

}  // namespace

std::string filter_text(const std::vector<std::string>& patterns) {
  std::string text = patterns.empty() ? "" : "filter:\n";
  for (const std::string& pattern : patterns) text += "  - " + yaml_string(pattern) + '\n';
  return text;
}

std::string config_text(const InitialConfig& config) {
  std::string text =
      "# grindgate's config. Paths are relative to this file.\n" + defaults_text(config) +
      (config.build ? build_text(*config.build) : targets_text(config.targets)) +
      filter_text(config.filter) + (config.filter.empty() ? "" : "\n") +
      R"(# "grindgate accept" keeps the figures of unchanged tests, so small rises cannot slip in.
accept: changed

budgets:
  # A test fails when it grows by more than this over the baseline. Later rules override earlier ones.
  - tests: "*"
    ir: {max_increase: 2%}
    peak_heap: {max_increase: 2%}

  # A ceiling holds whatever the baseline says. "grindgate list" prints the ids.
  # - tests: "TARGET::Suite.*"
  #   peak_heap: {max: 2 MiB}
  #   allocations: 0
)";
  if (config.unsteady.empty()) return text;
  text += "\n  # Unsteady: two runs of the same code disagreed, so these only warn.\n  - tests:\n";
  for (const std::string& id : config.unsteady)
    text += "      - " + yaml_string(glob_escape(id)) + '\n';
  for (const char* metric : {"ir", "peak_heap", "d1_miss_rate", "ll_miss_rate"})
    text += fmt::format("    {}: {{severity: warn}}\n", metric);
  return text;
}

}  // namespace grindgate
