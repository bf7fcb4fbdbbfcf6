#include "discover/left_out.h"

#include <map>
#include <set>

#include "discover/discover.h"
#include "discover/plan.h"
#include "os/child.h"
#include "util/error.h"

namespace grindgate {

std::vector<LeftOut> find_left_out(const DiscoveryInput& original, const Workload& current,
                                   std::optional<Shard> shard) {
  Plan before;
  try {
    before = make_plan(find_workload(original), original.workspace, nullptr);
  } catch (const Error&) {
    if (DeferredInterrupts::is_pending()) throw;
    return {};  // The original config measured nothing.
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

  if (shard) keep_shard(before, *shard, false);
  std::vector<LeftOut> left_out;
  for (const PlannedTest& test : before.tests) {
    const Target* successor =
        by_id[test.id] != nullptr ? by_id[test.id] : by_command[command_of(test)];
    std::set<Tool> tools = test.program->target.tools;
    if (successor != nullptr)
      std::erase_if(tools, [&](Tool tool) { return successor->tools.contains(tool); });
    if (!tools.empty()) left_out.push_back({test.id, tools, successor == nullptr});
  }
  return left_out;
}

}  // namespace grindgate
