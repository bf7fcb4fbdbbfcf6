#include <algorithm>
#include <cstdio>

#include "app/commands.h"
#include "app/ctest.h"
#include "discover/plan.h"
#include "model/selection.h"
#include "report/log_safe.h"
#include "util/text.h"

namespace grindgate {

ExitCode list_command(const Options& options) {
  const Project project = options.shard ? load_project(options) : load_config(options);
  const Workload workload = workload_for(project, options);
  Plan plan = make_plan(workload.targets, options.filters, project.baseline_or_null());
  plan.settled.insert(plan.settled.end(), workload.settled.begin(), workload.settled.end());
  std::vector<std::string> problems = workload.problems;
  for (const TestResult& test : plan.settled) {
    if (has_error(test)) problems.push_back(test.id + ": " + test.cause);
  }
  if (problems.empty() && plan.tests.empty()) problems.emplace_back("no test is selected");
  if (options.shard) {
    Shard shard = parse_shard(*options.shard);
    keep_shard(plan, shard, true);
  }
  std::ranges::sort(plan.tests, {}, &PlannedTest::id);
  for (const PlannedTest& test : plan.tests) fmt::print("{}\n", log_safe(test.id));
  if (!problems.empty()) throw refusal("{}", join(problems, "\n"));
  return ExitCode::passed;
}

}  // namespace grindgate
