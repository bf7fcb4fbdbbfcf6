#include <algorithm>

#include "app/case_suggestions.h"
#include "app/init_hints.h"
#include "app/invocation.h"
#include "app/measure.h"
#include "app/output.h"
#include "app/project_code.h"
#include "app/use_cases.h"
#include "config/writer.h"
#include "judge/audit.h"
#include "judge/test_verdict.h"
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
  config.filter = tests.filters;
  if (const BuildSource* build = tests.build())
    config.build.emplace(*build).folder = relative(build->folder);
  config.targets = binary_workload({project.config, tests, {}}).targets;
  for (Target& target : config.targets) {
    if (contains(target.command[0], "/")) target.command[0] = relative(target.command[0]);
    target.working_directory = relative(tests.overrides.working_directory.value_or("."));
  }
  return config;
}

std::vector<UnsteadyTest> unsteady_tests(const Results& first, const Results& second,
                                         const Budgets& budgets) {
  std::vector<UnsteadyTest> tests;
  for (const TestResult& test : second.tests) {
    const TestResult* before = find_test(first, test.id);
    if (test.outcome != Outcome::measured || if_measured(before) == nullptr) continue;
    UnsteadyTest unsteady{test.id};
    for (const auto& [later, earlier] : {std::pair(&test, before), std::pair(before, &test)}) {
      for (const MetricComparison& one : judge_test(later, earlier, budgets).comparisons) {
        if (one.over_increase)
          unsteady.spreads.push_back({one.metric, one.baseline.value_or(0), one.current});
      }
    }
    if (!unsteady.spreads.empty()) tests.push_back(std::move(unsteady));
  }
  return tests;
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
    throw refusal("nothing was measured, so nothing was written\n{}", init_findings(first));
  const WorkTree work_tree = find_work_tree();
  Results second = measure_tests(project, request.measure, setup, console);
  mark_as_measured_in(work_tree, second, project.config, request.measure.tests);
  InitialConfig config = initial_config(request, project);
  InitSummary summary{project.config_path, project.baseline_path};
  summary.unsteady = unsteady_tests(first, second, project.config.budgets);
  for (const UnsteadyTest& test : summary.unsteady) config.unsteady.push_back(test.id);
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
  summary.accepted = baseline.tests.size();
  const TestRequest& tests = request.measure.tests;
  // The new config's rule for unsteady tests is part of the gate.
  const Config written = config_from(config_text(config), project.config_path);
  const CodeListing code = list_project_code(written, tests, second);
  summary.audit = audit_gate({second, baseline, written.budgets, code});
  summary.cases = suggest_cases(written, tests, second);
  summary.interpreters = code.interpreters;
  summary.hints = init_hints(request, binary_workload({project.config, tests, {}}).targets,
                             project.config_path, work_tree.root);
  console.print(init_text(summary, second));
  return second.problems.empty() && std::ranges::none_of(second.tests, has_error)
             ? ExitCode::passed
             : ExitCode::not_measured;
}

}  // namespace grindgate
