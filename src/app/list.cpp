#include <algorithm>

#include "app/project.h"
#include "app/use_cases.h"
#include "discover/discover.h"
#include "discover/plan.h"
#include "model/selection.h"
#include "report/log_safe.h"
#include "util/text.h"

namespace grindgate {

ExitCode list_test_ids(const ProjectPaths& paths, const MeasureRequest& request, Console& console) {
  // Only the split into shards depends on the baseline.
  const Project project = request.shard ? load_project(paths) : load_config(paths);
  const Workspace workspace;
  const Workload workload = find_workload({project.config, request.tests, workspace});
  Plan plan = make_plan(workload, workspace, project.baseline_or_null());
  std::vector<std::string> problems = workload.problems;
  for (const TestResult& test : plan.settled) {
    if (has_error(test)) problems.push_back(test.id + ": " + test.cause);
  }
  if (problems.empty() && plan.tests.empty() && plan.setups.empty())
    problems.emplace_back("no test is selected");
  if (auto shard = request.shard) keep_shard(plan, *shard, true, project.config.budgets);
  std::ranges::sort(plan.tests, {}, &PlannedTest::id);
  for (const PlannedTest& test : plan.tests) console.print(log_safe(test.id + '\n'));
  if (!problems.empty()) throw refusal("{}", join(problems, "\n"));
  return ExitCode::passed;
}

}  // namespace grindgate
