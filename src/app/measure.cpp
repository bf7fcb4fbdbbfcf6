#include "app/measure.h"

#include <algorithm>
#include <optional>

#include "app/command_line.h"
#include "app/measure_plan.h"
#include "discover/discover.h"
#include "discover/plan.h"
#include "model/sizes.h"
#include "os/child.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {

Results measure_workload(const Project& project, const MeasureRequest& request,
                         const Workload& workload, const MeasureSetup& setup, Console& console) {
  const Stopwatch watch;
  Results results{
      .selections = {workload.selection}, .shard = request.shard, .problems = workload.problems};
  Plan plan = make_plan(workload, setup.workspace, project.baseline_or_null());
  const std::vector<std::string>& filters = workload.selection.filters;
  if (setup.filters_must_match && plan.tests.empty() && plan.settled.empty() &&
      plan.setups.empty() && !filters.empty()) {
    results.problems.push_back(
        fmt::format("no test matches the filter {}; \"grindgate list\" shows the ids, which start "
                    "with the target's name",
                    join(filters, " or ")));
  }
  if (results.shard) keep_shard(plan, *results.shard, setup.balance_shards, project.config.budgets);
  std::optional<ResultCache> cache;
  if (const std::string folder = request.cache.value_or(project.config.cache); !folder.empty())
    cache.emplace(folder, project.config.cache_size);
  try {
    measure_plan(project, request, plan, setup, cache ? &*cache : nullptr, console, results);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    results.problems.emplace_back(error.what());
  }
  if (cache) cache->trim();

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
    const Workload workload = binary_workload({project.config, request.measure.tests, {}});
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
