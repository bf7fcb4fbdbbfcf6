#include "discover/workload.h"

#include <algorithm>
#include <set>

#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// The config's target that has `binary` as its name or as its program, or null.
const Target* configured_target(const DiscoveryInput& input, const std::string& binary) {
  for (const Target& target : input.config.targets) {
    if (target.name == binary && !target.command.empty()) return &target;
  }
  const auto found = targets_running(input, binary);
  if (found.size() > 1) {
    throw bad_input("{} is the program of the targets {} and {}; give one of those names instead",
                    binary, found[0]->name, found[1]->name);
  }
  return found.empty() ? nullptr : found[0];
}

Target binary_target(const DiscoveryInput& input, const BinarySource& source,
                     const std::string& binary) {
  const Target* known = source.name ? nullptr : configured_target(input, binary);
  const std::string name = known != nullptr
                               ? known->name
                               : source.name.value_or(std::filesystem::path(binary).filename());
  if (name.empty() || contains(name, "::") || clean_line(name) != name) {
    throw bad_input(
        "\"{}\" cannot name a target; give --name one that is plain text without \"::\"",
        name.empty() ? binary : name);
  }
  Target target = target_named(input, name);
  const bool is_here = !contains(binary, "/") && exists(input.workspace.directory / binary);
  target.command = {is_here ? "./" + binary : binary};
  if (known != nullptr) target.command = known->command;
  if (!source.arguments.empty()) target.command.resize(1);
  target.command.insert(target.command.end(), source.arguments.begin(), source.arguments.end());
  return target;
}

}  // namespace

Target target_named(const DiscoveryInput& input, const std::string& name) {
  const auto& targets = input.config.targets;
  const auto found = std::ranges::find(targets, name, &Target::name);
  Target target = found != targets.end() ? *found : input.config.defaults;
  target.name = name;
  target.command.clear();
  const TargetOverrides& overrides = input.request.overrides;
  target.timeout = overrides.timeout.value_or(target.timeout);
  target.working_directory = overrides.working_directory.value_or(target.working_directory);
  target.isolation = overrides.isolation.value_or(target.isolation);
  // Unless programs are named, the sizes are meant for the targets that have some.
  const BinarySource* source = input.request.binaries();
  if (overrides.sizes &&
      (!target.sizes.empty() || (source != nullptr && !source->binaries.empty())))
    target.sizes = *overrides.sizes;
  for (const auto& [variable, value] : overrides.env) target.env[variable] = value;
  return target;
}

std::vector<const Target*> targets_running(const DiscoveryInput& input,
                                           const std::string& program) {
  const std::filesystem::path& directory = input.workspace.directory;
  std::vector<const Target*> found;
  for (const Target& target : input.config.targets) {
    std::error_code absent;
    if (!target.command.empty() &&
        equivalent(directory / target.command[0], directory / program, absent))
      found.push_back(&target);
  }
  return found;
}

bool is_same_build(const BuildSource& a, const BuildSource& b, const Workspace& workspace) {
  const auto normal = [&](const BuildSource& build) {
    return std::filesystem::weakly_canonical(workspace.directory / build.folder) / "";
  };
  return a.system == b.system && normal(a) == normal(b);
}

std::vector<BuildSource> builds_to_measure(const DiscoveryInput& input) {
  if (const BinarySource* source = input.request.binaries())
    return source->binaries.empty() ? input.config.builds : std::vector<BuildSource>();
  const BuildSource& named = *input.request.build();
  for (BuildSource listed : input.config.builds) {
    if (named.filter != BuildFilter{} || !is_same_build(named, listed, input.workspace)) continue;
    if (named.config) listed.config = named.config;
    return {listed};
  }
  return {named};
}

Workload binary_workload(const DiscoveryInput& input) {
  const std::vector<std::string>& filters = input.request.filters;
  Workload workload{.selection = {filters.empty() ? input.config.filter : filters}};
  if (input.request.binaries() == nullptr) return workload;
  const BinarySource& source = *input.request.binaries();
  workload.selection.some_targets = !source.binaries.empty() && input.request.other_targets.empty();
  std::set<std::string> names;
  for (const std::string& binary : source.binaries) {
    workload.targets.push_back(binary_target(input, source, binary));
    if (names.insert(workload.targets.back().name).second) continue;
    throw bad_input(
        "two binaries have the name {}; list them under \"targets\" in the config, each with a "
        "name of its own",
        workload.targets.back().name);
  }
  // A named program is measured whole if the config's filter has none of its tests.
  const auto is_filtered = [&](const Target& target) {
    return std::ranges::any_of(input.config.filter, [&](const std::string& pattern) {
      return glob_match(pattern, target.name) ||
             globs_may_overlap(pattern, glob_escape(target.name) + "::*") ||
             globs_may_overlap(pattern, glob_escape(target.name) + "/n=*");
    });
  };
  if (!source.binaries.empty() && std::ranges::none_of(workload.targets, is_filtered))
    workload.selection.filters = filters;
  std::vector<std::string> others = input.request.other_targets;
  for (const Target& target : input.config.targets) {
    if (target.command.empty()) continue;
    others.push_back(target.name);
    if (!source.binaries.empty()) continue;
    workload.targets.push_back(target_named(input, target.name));
    workload.targets.back().command = target.command;
    names.insert(target.name);
  }
  if (workload.targets.empty() && input.config.builds.empty()) {
    throw bad_input(
        "nothing to measure; name a test binary, give --ctest or --meson BUILD_DIR, or list "
        "\"targets\" in grindgate.yml");
  }
  for (const std::string& name : others) {
    if (!names.insert(name).second) continue;
    workload.selection.excluded.push_back(glob_escape(name));
    workload.selection.excluded.push_back(glob_escape(name) + "::*");
    if (!target_named(input, name).sizes.empty() ||
        std::ranges::count(input.config.targets, name, &Target::name) == 0)
      workload.selection.excluded.push_back(glob_escape(name) + "/n=*");
  }
  return workload;
}

}  // namespace grindgate
