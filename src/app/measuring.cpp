#include "app/measuring.h"

#include <algorithm>

#include "app/progress.h"
#include "discover/plan.h"
#include "exec/collect.h"
#include "judge/judge.h"
#include "os/child.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string reproduce_command(const Options& options, const Workload& workload,
                              const std::string& id) {
  std::vector<std::string> words = {"grindgate", "run"};
  for (std::size_t i = 0; !options.ctest && i < options.operands.size(); ++i) {
    if (workload.targets.at(i).name == target_of(id)) words.push_back(options.operands[i]);
  }
  words.insert(words.end(), {"--filter", glob_escape(id)});
  for (const auto& [flag, value] : {std::pair{"--ctest", options.ctest},
                                    {"--ctest-config", options.ctest_config},
                                    {"--config", options.config},
                                    {"--baseline", options.baseline},
                                    {"--name", options.name},
                                    {"--valgrind", options.valgrind},
                                    {"--working-directory", options.working_directory},
                                    {"--isolation", options.isolation}}) {
    if (value) words.insert(words.end(), {flag, *value});
  }
  for (const std::string& entry : options.env) words.insert(words.end(), {"--env", entry});
  if (!options.arguments.empty()) words.emplace_back("--");
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());
  return shell_command(words);
}

// The run that is kept, with its sites and profiles, is one that holds or else the cheapest.
void add_rerun(TestResult& test, TestResult again, const Project& project) {
  const auto rank = [&](TestResult run) {
    run.runs.clear();
    return std::tuple(over_budget(run, project.baseline_or_null(), project.config.budgets),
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

void measure_plan(const Project& project, const Options& options, const Plan& plan,
                  OutputFolder& out, const std::string& root, Results& results) {
  ProgressLine progress;
  const auto index = make_code_index(root);
  const ExecContext context{find_installation(options.valgrind.value_or(project.config.valgrind)),
                            *index,
                            options.jobs.value_or(project.config.jobs.value_or(usable_cores())),
                            [&](const Progress& now) { progress.show(now); }};
  for (const Program& program : plan.programs) {
    results.conditions[program.target.name] = conditions_of(program, context.installation);
    results.notices.insert(results.notices.end(), program.notices.begin(), program.notices.end());
  }
  const auto run = [&](const std::vector<PlannedTest>& tests) {
    std::filesystem::path folder = out.scratch() / "run";
    while (!create_directory(folder)) folder += '+';
    Measured measured = measure(tests, context, folder);
    results.notices.insert(results.notices.end(), measured.notices.begin(), measured.notices.end());
    return std::move(measured.tests);
  };

  if (!plan.tests.empty())
    progress.announce(fmt::format("Measuring {}", counted(plan.tests.size(), "test")));
  results.tests = run(plan.tests);
  for (int round = 0; round < project.config.reruns; ++round) {
    std::vector<PlannedTest> again;
    std::vector<TestResult*> first;
    for (std::size_t i = 0; i < plan.tests.size(); ++i) {
      TestResult& test = results.tests[i];
      if (test.outcome != Outcome::measured ||
          !over_budget(test, project.baseline_or_null(), project.config.budgets))
        continue;
      again.push_back(plan.tests[i]);
      first.push_back(&test);
    }
    if (again.empty()) break;
    progress.announce(fmt::format("Measuring {} over budget again", counted(again.size(), "test")));
    auto reruns = run(again);
    for (std::size_t i = 0; i < first.size(); ++i)
      add_rerun(*first[i], std::move(reruns[i]), project);
  }
}

}  // namespace

Results measure_workload(const Project& project, const Options& options, const Workload& workload,
                         OutputFolder& out, const std::string& root) {
  const Stopwatch watch;
  Results results{.selections = {workload.selection},
                  .problems = workload.problems,
                  .notices = workload.notices};
  if (options.shard) results.shard = parse_shard(*options.shard);
  Plan plan = make_plan(workload.targets, options.filters, project.baseline_or_null());
  plan.settled.insert(plan.settled.end(), workload.settled.begin(), workload.settled.end());
  if (plan.tests.empty() && plan.settled.empty() && !options.filters.empty()) {
    results.problems.push_back(
        fmt::format("no test matches the filter {}; \"grindgate list\" shows the ids, which start "
                    "with the target's name",
                    join(options.filters, " or ")));
  }
  // Under --against, each shard's baseline holds its own tests alone.
  if (results.shard) keep_shard(plan, *results.shard, !options.against);
  try {
    measure_plan(project, options, plan, out, root, results);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    results.tests.clear();
    results.problems.emplace_back(error.what());
  }

  results.tests.insert(results.tests.end(), plan.settled.begin(), plan.settled.end());
  std::ranges::sort(results.tests, {}, &TestResult::id);
  for (TestResult& test : results.tests)
    test.reproduce = reproduce_command(options, workload, test.id);
  std::ranges::sort(results.notices);
  results.notices.erase(std::unique(results.notices.begin(), results.notices.end()),
                        results.notices.end());
  results.seconds = watch.seconds();
  return results;
}

}  // namespace grindgate
