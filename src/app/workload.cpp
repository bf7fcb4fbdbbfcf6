#include <algorithm>
#include <set>

#include "app/measuring.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// The config's target that a word of the command line means: by its name, or by its program.
const Target* configured_target(const Project& project, const std::string& word) {
  const Target* found = nullptr;
  for (const Target& target : project.config.targets) {
    std::error_code ignored;
    if (target.name == word && !target.command.empty()) return &target;
    if (target.command.empty() || !std::filesystem::equivalent(target.command[0], word, ignored))
      continue;
    if (found != nullptr) {
      throw bad_input("{} is the program of the targets {} and {}; give one of those names instead",
                      word, found->name, target.name);
    }
    found = &target;
  }
  return found;
}

Target binary_target(const Project& project, const Options& options, const std::string& word) {
  const Target* known = options.name ? nullptr : configured_target(project, word);
  const std::string name = known != nullptr
                               ? known->name
                               : options.name.value_or(std::filesystem::path(word).filename());
  if (name.empty() || contains(name, "::") || clean_line(name) != name) {
    throw bad_input(
        "\"{}\" cannot name a target; give --name one that is plain text without \"::\"",
        name.empty() ? word : name);
  }
  Target target = target_named(project, options, name);
  target.command = {!contains(word, "/") && std::filesystem::exists(word) ? "./" + word : word};
  if (known != nullptr) target.command = known->command;
  if (!options.arguments.empty()) target.command.resize(1);
  target.command.insert(target.command.end(), options.arguments.begin(), options.arguments.end());
  return target;
}

}  // namespace

Target target_named(const Project& project, const Options& options, const std::string& name) {
  const auto& targets = project.config.targets;
  const auto found = std::ranges::find(targets, name, &Target::name);
  Target target = found != targets.end() ? *found : project.config.defaults;
  target.name = name;
  target.command.clear();
  target.timeout = options.timeout.value_or(target.timeout);
  target.working_directory = options.working_directory.value_or(target.working_directory);
  if (options.isolation)
    target.isolation =
        named_in<Isolation>(isolation_names, *options.isolation).value_or(target.isolation);
  for (const std::string& entry : options.env) {
    const auto sign = entry.find('=');
    if (sign == 0 || sign == std::string::npos) throw bad_input("--env {}: give NAME=VALUE", entry);
    target.env[entry.substr(0, sign)] = entry.substr(sign + 1);
  }
  return target;
}

Workload own_workload(const Project& project, const Options& options) {
  if (options.name && options.operands.size() != 1)
    throw bad_input("--name needs exactly one binary");
  if (!options.arguments.empty() && options.operands.empty())
    throw bad_input("the arguments after -- need a binary before it");
  Workload workload{.selection = {options.filters}};
  std::set<std::string> names;
  for (const std::string& word : options.operands) {
    workload.targets.push_back(binary_target(project, options, word));
    if (names.insert(workload.targets.back().name).second) continue;
    throw bad_input(
        "two binaries have the name {}; list them under \"targets\" in the config, each with a "
        "name of its own",
        workload.targets.back().name);
  }
  std::vector<std::string> others = options.other_targets;
  for (const Target& target : project.config.targets) {
    if (target.command.empty()) continue;
    others.push_back(target.name);
    if (!options.operands.empty()) continue;
    workload.targets.push_back(target_named(project, options, target.name));
    workload.targets.back().command = target.command;
    names.insert(target.name);
  }
  if (workload.targets.empty()) {
    throw bad_input(
        "nothing to measure; name a test binary, give --ctest BUILD_DIR, or list \"targets\" in "
        "grindgate.yml");
  }
  for (const std::string& name : others) {
    if (!names.insert(name).second) continue;
    workload.selection.excluded.push_back(glob_escape(name));
    workload.selection.excluded.push_back(glob_escape(name) + "::*");
  }
  return workload;
}

}  // namespace grindgate
