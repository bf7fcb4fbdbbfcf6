#include "discover/discover.h"

#include <algorithm>
#include <set>
#include <span>

#include "discover/ctest/run.h"
#include "discover/meson.h"
#include "os/child.h"
#include "util/error.h"
#include "util/glob.h"

namespace grindgate {
namespace {

void check_sizes_apply(const DiscoveryInput& input) {
  const BinarySource* source = input.request.binaries();
  const auto has_sizes = [](const Target& target) { return !target.sizes.empty(); };
  if (input.request.overrides.sizes && (source == nullptr || source->binaries.empty()) &&
      std::ranges::none_of(input.config.targets, has_sizes))
    throw bad_input("--sizes needs a binary, or a target with \"sizes\" in the config");
}

// The request for only one build folder's part of the workload.
TestRequest request_for(const DiscoveryInput& input, const BuildSource& build,
                        const Selection& selection) {
  TestRequest request = input.request;
  request.source = build;
  request.filters = selection.filters;
  return request;
}

Workload list_build(const DiscoveryInput& input) {
  return input.request.build()->system == BuildSystem::meson ? meson::list_workload(input)
                                                             : ctest::list_workload(input);
}

std::set<std::string> target_names(const Workload& workload) {
  std::set<std::string> names;
  for (const Target& target : workload.targets) names.insert(target.name);
  for (const TestResult& test : workload.settled) names.insert(target_of(test.id));
  return names;
}

// The globs that match all the ids of a target.
std::vector<std::string> globs_of(const std::string& target) {
  const std::string name = glob_escape(target);
  return {name, name + "::*", name + "/n=*"};
}

// Adds a build folder's workload. A program that the config also lists as a command is measured
// once, as that command.
Workload joined(Workload whole, Workload part, const DiscoveryInput& input) {
  const std::set<std::string> taken = target_names(whole);
  for (const std::string& name : target_names(part)) {
    if (!taken.contains(name)) continue;
    const auto is_listed = [&](const Target& target) {
      const auto listed = targets_running(input, target.command[0]);
      return target.name == name && std::ranges::count(listed, name, &Target::name) > 0;
    };
    if (std::erase_if(part.targets, is_listed) == 0 ||
        std::ranges::count(part.targets, name, &Target::name) > 0) {
      throw bad_input(
          "two of the config's targets have a test named {}; rename one, leave one out with "
          "\"exclude\", or give each build folder a config and a baseline of its own",
          name);
    }
    std::erase_if(part.settled, [&](const TestResult& test) { return target_of(test.id) == name; });
  }
  const auto append = [](auto& to, auto& from) { std::ranges::move(from, std::back_inserter(to)); };
  append(whole.targets, part.targets);
  append(whole.settled, part.settled);
  append(whole.problems, part.problems);
  // Each part excludes the targets that it takes to be another run's, which this run may have.
  std::set<std::string> excluded(whole.selection.excluded.begin(), whole.selection.excluded.end());
  excluded.insert(part.selection.excluded.begin(), part.selection.excluded.end());
  if (input.request.binaries() != nullptr) {
    for (const std::string& name : target_names(whole))
      for (const std::string& glob : globs_of(name)) excluded.erase(glob);
  }
  whole.selection.excluded = {excluded.begin(), excluded.end()};
  return whole;
}

// The tests of the config's build folders that this run does not measure are not missing.
Workload without_other_builds(Workload workload, const DiscoveryInput& input) {
  const std::vector<BuildSource> measured = builds_to_measure(input);
  const std::set<std::string> present = target_names(workload);
  for (const BuildSource& build : input.config.builds) {
    const auto is_it = [&](const auto& one) { return is_same_build(one, build, input.workspace); };
    if (std::ranges::any_of(measured, is_it)) continue;
    try {
      const TestRequest request = request_for(input, build, {});
      for (const auto& name : target_names(list_build({input.config, request, input.workspace}))) {
        if (!present.contains(name))
          std::ranges::move(globs_of(name), std::back_inserter(workload.selection.excluded));
      }
    } catch (const Error&) {
      if (DeferredInterrupts::is_pending()) throw;
      // That folder need not be built for this run. "accept" then keeps the entries of its tests.
      workload.selection.some_targets = true;
    }
  }
  return workload;
}

// Each folder's fixtures stay set up while the folders after it are listed and all are measured.
Results with_builds(const DiscoveryInput& input, const Workload& found,
                    std::span<const BuildSource> builds, const MeasureWorkload& measure) {
  if (builds.empty()) return measure(without_other_builds(found, input));
  const TestRequest request = request_for(input, builds[0], found.selection);
  const DiscoveryInput one{input.config, request, input.workspace};
  const auto with_the_rest = [&](const Workload& part) {
    return with_builds(input, joined(found, part, input), builds.subspan(1), measure);
  };
  return builds[0].system == BuildSystem::ctest ? ctest::with_fixtures(one, with_the_rest)
                                                : with_the_rest(list_build(one));
}

}  // namespace

Workload find_workload(const DiscoveryInput& input) {
  check_sizes_apply(input);
  Workload workload = binary_workload(input);
  for (const BuildSource& build : builds_to_measure(input)) {
    const TestRequest request = request_for(input, build, workload.selection);
    workload = joined(workload, list_build({input.config, request, input.workspace}), input);
  }
  return without_other_builds(std::move(workload), input);
}

Results with_workload(const DiscoveryInput& input, const MeasureWorkload& measure) {
  check_sizes_apply(input);
  return with_workload(input, binary_workload(input), measure);
}

Results with_workload(const DiscoveryInput& input, const Workload& binaries,
                      const MeasureWorkload& measure) {
  return with_builds(input, binaries, builds_to_measure(input), measure);
}

}  // namespace grindgate
