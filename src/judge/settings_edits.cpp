#include "judge/settings_edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "model/selection.h"
#include "util/text.h"

namespace grindgate {
namespace {

using Settings = std::map<std::string, std::string>;

// The settings under the config's own keys. The timeout and the limits on threads and stacks are
// left out, since they can only turn figures into an error and never move them.
Settings settings_of(const Target& target) {
  const auto cache = [](const Cache& one) {
    return fmt::format("{},{},{}", one.size, one.ways, one.line);
  };
  std::vector<std::string> tools;
  for (const Tool tool : target.tools) tools.emplace_back(name_in(tool_names, tool));
  const CallgrindOptions& callgrind = target.callgrind;
  const MassifOptions& massif = target.massif;
  Settings settings = {
      {"command", shell_command(target.command)},
      {"working_directory", target.working_directory.empty() ? "." : target.working_directory},
      {"pass_env", join(target.pass_env, ", ")},
      {"sizes", fmt::format("{}", fmt::join(target.sizes, ", "))},
      {"framework", target.framework},
      {"cases", join(target.case_functions, ", ")},
      {"iterations", std::to_string(target.iterations)},
      {"inputs", join(target.inputs, ", ")},
      {"stdin", target.standard_input},
      {"exit_code", fmt::format("{}", fmt::join(target.exit_codes, ", "))},
      {"region", target.region.kind == RegionKind::function
                     ? "function " + target.region.function
                     : std::string(name_in(region_names, target.region.kind))},
      {"tools", join(tools, ", ")},
      {"isolation", std::string(name_in(isolation_names, target.isolation))},
      {"callgrind.I1", cache(callgrind.i1)},
      {"callgrind.D1", cache(callgrind.d1)},
      {"callgrind.LL", cache(callgrind.ll)},
      {"callgrind.dump_instr", fmt::to_string(callgrind.dump_instr)},
      {"callgrind.collect_jumps", fmt::to_string(callgrind.collect_jumps)},
      {"callgrind.separate_threads", fmt::to_string(callgrind.separate_threads)},
      {"massif.pages_as_heap", fmt::to_string(massif.pages_as_heap)},
      {"massif.stacks", fmt::to_string(massif.stacks)},
      {"massif.alloc_fn", join(massif.alloc_fn, ", ")},
      {"massif.ignore_fn", join(massif.ignore_fn, ", ")},
      {"massif.depth", std::to_string(massif.depth)},
      {"massif.heap_admin", std::to_string(massif.heap_admin)},
      {"massif.time_unit", massif.time_unit},
      {"massif.detailed_freq", std::to_string(massif.detailed_freq)},
      {"massif.max_snapshots", std::to_string(massif.max_snapshots)},
  };
  std::erase_if(settings, [](const auto& setting) { return setting.second.empty(); });
  for (const auto& [name, value] : target.env) settings["env." + name] = value;
  return settings;
}

Settings top_level_settings(const Config& config) {
  Settings settings = settings_of(config.defaults);
  settings["valgrind"] = config.valgrind;
  settings["on_improved"] = config.fail_on_improved ? "fail" : "pass";
  settings["drift_since"] = config.drift_since;
  if (!config.filter.empty()) settings["filter"] = join(config.filter, ", ");
  for (const BuildSource& build : config.builds) {
    const BuildFilter& filter = build.filter;
    std::vector<std::string> parts = {"measured"};
    if (build.config) parts.push_back("config " + *build.config);
    if (filter.tests) parts.push_back("tests " + *filter.tests);
    if (filter.exclude) parts.push_back("exclude " + *filter.exclude);
    for (const std::string& label : filter.labels) parts.push_back(build.label_key() + ' ' + label);
    for (const std::string& label : filter.exclude_labels)
      parts.push_back(fmt::format("exclude_{} {}", build.label_key(), label));
    settings[build.key() + ": " + build.folder] = join(parts, ", ");
  }
  return settings;
}

// A program that the config does not list is measured with the top level's settings.
const Target& target_in(const Config& config, const std::string& name) {
  const auto found = std::ranges::find(config.targets, name, &Target::name);
  return found != config.targets.end() ? *found : config.defaults;
}

}  // namespace

std::vector<TargetSettingChanged> settings_edits(const Config& before, const Config& now,
                                                 const Results* baseline) {
  std::vector<TargetSettingChanged> edits;
  const auto inherited = differences(top_level_settings(before), top_level_settings(now));
  edits.reserve(inherited.size());
  for (const Difference& change : inherited) edits.push_back({"", change});

  std::set<std::string> names;
  for (const Config* config : {&before, &now}) {
    for (const Target& target : config->targets) names.insert(target.name);
  }
  for (const std::string& name : names) {
    const Target& old = target_in(before, name);
    const Target& target = target_in(now, name);
    const bool is_new = &old == &before.defaults && !target.command.empty() &&
                        (baseline == nullptr || !has_target(*baseline, name));
    const bool is_removed = !old.command.empty() && target.command.empty();
    if (is_new || is_removed) continue;
    for (const Difference& change : differences(settings_of(old), settings_of(target))) {
      if (std::ranges::count(inherited, change) == 0) edits.push_back({name, change});
    }
  }
  return edits;
}

}  // namespace grindgate
