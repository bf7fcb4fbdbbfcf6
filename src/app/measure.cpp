#include "app/measure.h"

#include <algorithm>
#include <tuple>

#include "app/command_line.h"
#include "discover/discover.h"
#include "discover/plan.h"
#include "exec/collect.h"
#include "exec/measure.h"
#include "judge/judge.h"
#include "model/sizes.h"
#include "os/child.h"
#include "report/commands_text.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Keeps the sites and profiles of the run that is judged: one that took the baseline's path and is
// within budget, or else the cheapest.
void add_rerun(TestResult& test, TestResult again, const Project& project) {
  const auto rank = [&](TestResult run) {
    run.runs.clear();
    return std::tuple(took_cheaper_path(run, project.baseline_or_null()),
                      over_budget(run, project.baseline_or_null(), project.config.budgets),
                      run.counters[Counter::Ir], run.counters[Counter::peak_heap]);
  };
  std::vector<Counters> runs = test.runs.empty() ? std::vector{test.counters} : test.runs;
  runs.push_back(again.counters);
  const double seconds = test.seconds + again.seconds;
  if (again.outcome == Outcome::skipped)
    again = {.id = again.id, .cause = "it was measured once and then skipped itself"};
  if (again.outcome != Outcome::measured || rank(again) < rank(test)) test = std::move(again);
  if (test.outcome == Outcome::measured) test.runs = std::move(runs);
  test.seconds = seconds;
}

void measure_plan(const Project& project, const MeasureRequest& request, const Plan& plan,
                  const MeasureSetup& setup, Console& console, Results& results) {
  const auto index = make_code_index(setup.source_root);
  const ExecContext context{
      find_installation(request.valgrind.value_or(project.config.valgrind)), *index,
      request.jobs.value_or(project.config.jobs.value_or(usable_cores())),
      [&](const Progress& now) {
        console.progress(progress_text(now.done, now.total, now.seconds_left));
      }};
  for (const Program& program : plan.programs) {
    results.conditions[program.target.name] = conditions_of(program, context.installation);
    results.notices.insert(results.notices.end(), program.notices.begin(), program.notices.end());
  }
  const auto run = [&](const std::vector<PlannedTest>& tests) {
    std::filesystem::path folder = setup.scratch / "run";
    while (!create_directory(folder)) folder += '+';
    Measured done = measure(tests, context, folder);
    results.notices.insert(results.notices.end(), done.notices.begin(), done.notices.end());
    return std::move(done.tests);
  };

  if (!plan.tests.empty())
    console.status(fmt::format("Measuring {}", counted(plan.tests.size(), "test")));
  std::vector<PlannedTest> planned = plan.tests;
  planned.insert(planned.end(), plan.setups.begin(), plan.setups.end());
  std::vector<TestResult> measured = run(planned);
  for (int round = 0; round < project.config.reruns; ++round) {
    std::vector<PlannedTest> again;
    std::vector<TestResult*> first;
    for (std::size_t i = 0; i < planned.size(); ++i) {
      TestResult& test = measured[i];
      if (test.outcome != Outcome::measured ||
          !over_budget(test, project.baseline_or_null(), project.config.budgets))
        continue;
      again.push_back(planned[i]);
      first.push_back(&test);
    }
    if (again.empty()) break;
    console.status(fmt::format("Measuring {} over budget again", counted(again.size(), "test")));
    auto reruns = run(again);
    for (std::size_t i = 0; i < first.size(); ++i)
      add_rerun(*first[i], std::move(reruns[i]), project);
  }
  for (std::size_t i = 0; i < measured.size(); ++i)
    (i < plan.tests.size() ? results.tests : results.setups).push_back(std::move(measured[i]));
}

}  // namespace

Results measure_workload(const Project& project, const MeasureRequest& request,
                         const Workload& workload, const MeasureSetup& setup, Console& console) {
  const Stopwatch watch;
  Results results{
      .selections = {workload.selection}, .shard = request.shard, .problems = workload.problems};
  Plan plan = make_plan(workload, setup.workspace, project.baseline_or_null());
  const std::vector<std::string>& filters = request.tests.filters;
  if (setup.filters_must_match && plan.tests.empty() && plan.settled.empty() &&
      plan.setups.empty() && !filters.empty()) {
    results.problems.push_back(
        fmt::format("no test matches the filter {}; \"grindgate list\" shows the ids, which start "
                    "with the target's name",
                    join(filters, " or ")));
  }
  if (results.shard) keep_shard(plan, *results.shard, setup.balance_shards, project.config.budgets);
  try {
    measure_plan(project, request, plan, setup, console, results);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    results.problems.emplace_back(error.what());
  }

  results.tests.insert(results.tests.end(), plan.settled.begin(), plan.settled.end());
  std::ranges::sort(results.tests, {}, &TestResult::id);
  std::ranges::sort(results.notices);
  results.notices.erase(std::unique(results.notices.begin(), results.notices.end()),
                        results.notices.end());
  results.seconds = watch.seconds();
  return results;
}

Results measure_tests(const Project& project, const MeasureRequest& request,
                      const MeasureSetup& setup, Console& console) {
  return with_workload({project.config, request.tests, setup.workspace},
                       [&](const Workload& workload) {
                         return measure_workload(project, request, workload, setup, console);
                       });
}

void add_reproduce_commands(Results& results, const Project& project, const RunRequest& request) {
  std::map<std::string, std::optional<std::string>> binary_by_target;
  if (const BinarySource* source = request.measure.tests.binaries()) {
    const Workload workload = binary_workload({project.config, request.measure.tests, {}}, *source);
    for (std::size_t i = 0; i < source->binaries.size(); ++i)
      binary_by_target[workload.targets[i].name] = source->binaries[i];
  }
  for (auto* measured : {&results.tests, &results.setups}) {
    for (TestResult& test : *measured)
      test.reproduce =
          reproduce_command(request, test.id, binary_by_target[target_of(without_size(test.id))]);
  }
}

}  // namespace grindgate
