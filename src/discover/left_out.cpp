#include "discover/left_out.h"

#include <algorithm>
#include <map>
#include <set>

#include "discover/discover.h"
#include "discover/plan.h"
#include "model/selection.h"
#include "os/child.h"
#include "util/error.h"

namespace grindgate {

LeftOutTests find_left_out(const DiscoveryInput& original, const Workload& current,
                           std::optional<Shard> shard, const Budgets& budgets) {
  // This is so where the change adds the config.
  const BinarySource* source = original.request.binaries();
  if (source != nullptr && source->binaries.empty() && original.config.builds.empty() &&
      std::ranges::all_of(original.config.targets,
                          [](const Target& target) { return target.command.empty(); }))
    return {};
  Plan before;
  try {
    before = make_plan(find_workload(original), original.workspace, nullptr);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    return {.errors = {error.what()}};
  }

  // A test whose target only got another name is still measured, so the command identifies it too.
  const auto command_of = [](const PlannedTest& test) {
    return std::pair(test.program->target.command, test.test_case->name);
  };
  const Plan now = make_plan(current, original.workspace, nullptr);
  std::map<std::string, const Target*> by_id;
  std::map<std::pair<std::vector<std::string>, std::string>, const Target*> by_command;
  std::set<std::string> old_ids;
  for (const PlannedTest& test : before.tests) old_ids.insert(test.id);
  for (const PlannedTest& test : now.tests) {
    by_id[test.id] = &test.program->target;
    if (!old_ids.contains(test.id)) by_command[command_of(test)] = &test.program->target;
  }

  LeftOutTests left_out;
  for (const TestResult& test : before.settled) {
    // The run itself reports what fails under both configs.
    if (has_error(test) && std::ranges::count(now.settled, test.id, &TestResult::id) == 0)
      left_out.errors.push_back(test.id + ": " + test.cause);
  }
  if (shard) keep_shard(before, *shard, false, budgets);
  for (const PlannedTest& test : before.tests) {
    const Target* successor =
        by_id[test.id] != nullptr ? by_id[test.id] : by_command[command_of(test)];
    std::set<Tool> tools = test.program->target.tools;
    if (successor != nullptr)
      std::erase_if(tools, [&](Tool tool) { return successor->tools.contains(tool); });
    if (!tools.empty()) left_out.tests.push_back({test.id, tools, successor == nullptr});
  }
  return left_out;
}

}  // namespace grindgate
