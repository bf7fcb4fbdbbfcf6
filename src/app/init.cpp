#include <algorithm>

#include "app/command_line.h"
#include "app/invocation.h"
#include "app/measure.h"
#include "app/output.h"
#include "app/use_cases.h"
#include "config/writer.h"
#include "judge/judge.h"
#include "model/selection.h"
#include "os/child.h"
#include "report/init_text.h"
#include "store/accept.h"
#include "store/json.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// The config that makes "grindgate run" measure what the request does.
InitialConfig initial_config(const InitRequest& request, const Project& project) {
  const auto relative = [&](const fs::path& path) {
    const fs::path folder = absolute(project.config_path).lexically_normal().parent_path();
    return absolute(path).lexically_normal().lexically_proximate(folder).string();
  };
  const TestRequest& tests = request.measure.tests;
  InitialConfig config{.valgrind = request.measure.valgrind, .defaults = tests.overrides};
  if (request.paths.baseline) config.baseline = relative(*request.paths.baseline);
  if (config.valgrind && contains(*config.valgrind, "/"))
    config.valgrind = fs::absolute(*config.valgrind);
  if (const BinarySource* source = tests.binaries())
    config.targets = binary_workload({project.config, tests, {}}, *source).targets;
  for (Target& target : config.targets) {
    if (contains(target.command[0], "/")) target.command[0] = relative(target.command[0]);
    target.working_directory = relative(tests.overrides.working_directory.value_or("."));
  }
  return config;
}

// The tests whose two runs differ enough that one would fail against the other.
std::vector<std::string> unsteady_tests(const Results& first, const Results& second,
                                        const Budgets& budgets) {
  std::vector<std::string> ids;
  for (const TestResult& test : second.tests) {
    const TestResult* before = find_test(first, test.id);
    if (test.outcome != Outcome::measured || before == nullptr ||
        before->outcome != Outcome::measured)
      continue;
    if (over_budget(test, &first, budgets) || over_budget(*before, &second, budgets))
      ids.push_back(test.id);
  }
  return ids;
}

Project new_project(const InitRequest& request) {
  Project project{.config_path = request.paths.config.value_or("grindgate.yml")};
  project.config = config_from("", project.config_path);
  project.baseline_path = baseline_path_for(request.paths, project.config, project);
  for (const auto& path : {project.config_path, project.baseline_path}) {
    if (!request.force && exists(symlink_status(path)))
      throw bad_input("{} exists; give --force to replace it", path.string());
    if (!is_directory(absolute(path).parent_path()))
      throw bad_input("the folder of {} does not exist", path.string());
  }
  return project;
}

}  // namespace

ExitCode init_project(const InitRequest& request, Console& console) {
  const DeferredInterrupts interrupts;
  const Project project = new_project(request);
  OutputFolder out = open_output(request.paths);
  const MeasureSetup setup{.scratch = out.scratch()};
  console.log("Every test is measured twice, to find those that are unsteady.");
  const Results first = measure_tests(project, request.measure, setup, console);
  if (std::ranges::count(first.tests, Outcome::measured, &TestResult::outcome) == 0)
    throw refusal("nothing was measured, so nothing was written\n{}", init_findings(first, {}));
  const WorkTree work_tree = find_work_tree();
  Results second = measure_tests(project, request.measure, setup, console);
  mark_as_measured_in(work_tree, second, project.config, request.measure.tests);
  InitialConfig config = initial_config(request, project);
  config.unsteady = unsteady_tests(first, second, project.config.budgets);
  for (TestResult& test : second.tests) {
    if (const TestResult* before = find_test(first, test.id);
        before != nullptr && has_error(*before))
      test = *before;
  }

  const Results baseline = accept_results(second, {}, {}).baseline;
  write_atomically(project.baseline_path, baseline_to_json(baseline));
  write_atomically(project.config_path, config_text(config));
  add_reproduce_commands(second, project, {request.paths, request.measure});
  out.keep_profiles(second);
  out.write(results_name, results_to_json(second));
  console.print(init_text({project.config_path, project.baseline_path, baseline.tests.size(),
                           config.unsteady, gate_command(request)},
                          request.measure.tests, second));
  return second.problems.empty() && std::ranges::none_of(second.tests, has_error)
             ? ExitCode::passed
             : ExitCode::not_measured;
}

}  // namespace grindgate
