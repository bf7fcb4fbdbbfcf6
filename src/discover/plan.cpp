#include "discover/plan.h"

#include <algorithm>
#include <set>

#include "model/selection.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

bool may_select_from(const std::vector<std::string>& filters, const std::string& target) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           return glob_match(filter, target) || filter.starts_with(target + "::") ||
                  globs_may_overlap(filter, glob_escape(target) + "::*");
         });
}

double expected_ir(const Results* baseline, const std::string& id) {
  const TestResult* before = baseline != nullptr ? find_test(*baseline, id) : nullptr;
  return before == nullptr ? 0 : value_of(metric_of(Cost::ir), before->counters).value_or(0);
}

}  // namespace

Plan make_plan(const Workload& workload, const Workspace& workspace, const Results* baseline) {
  const std::vector<std::string>& filters = workload.selection.filters;
  Plan plan{.settled = workload.settled};
  std::set<std::string> ids;
  for (const Target& target : workload.targets) {
    if (!may_select_from(filters, target.name)) continue;
    try {
      plan.programs.push_back(inspect(target, workspace));
    } catch (const Error& error) {
      if (ids.insert(target.name).second)
        plan.settled.push_back({.id = target.name, .cause = clean_text(error.what())});
      continue;
    }
    const Program& program = plan.programs.back();
    for (const Case& test : program.cases) {
      const std::string name =
          program.framework == nullptr ? target.name : target.name + "::" + clean_line(test.name);
      std::string id = name;
      for (int number = 2; !ids.insert(id).second; ++number)
        id = fmt::format("{} #{}", name, number);
      if (!filters.empty() && !glob_match_any(filters, id)) continue;
      if (test.disabled) {
        plan.settled.push_back({.id = id, .outcome = Outcome::skipped, .cause = "it is disabled"});
      } else {
        plan.tests.push_back({id, &program, &test, expected_ir(baseline, id)});
      }
    }
  }
  return plan;
}

void keep_shard(Plan& plan, Shard& shard, bool balanced) {
  constexpr double cost_of_a_test = 5e6;  // in instructions
  std::vector<std::pair<double, std::string>> order;
  for (const PlannedTest& test : plan.tests)
    order.emplace_back(-cost_of_a_test - test.expected_ir, test.id);
  for (const TestResult& test : plan.settled) order.emplace_back(0, test.id);
  if (!balanced) std::ranges::for_each(order, [](auto& test) { test.first = 0; });
  std::ranges::sort(order);

  std::vector<double> loads(shard.count);
  std::set<std::string> own;
  std::string assignments;
  for (const auto& [negative_weight, id] : order) {
    const std::size_t index =
        balanced ? std::ranges::min_element(loads) - loads.begin()
                 : whole_number(digest(id), 16).value_or(0) % 1000003 % loads.size();
    loads[index] -= negative_weight;
    if (static_cast<int>(index) + 1 == shard.index) own.insert(id);
    assignments += fmt::format("{} {}\n", index, id);
  }
  shard.plan = digest(assignments);
  std::erase_if(plan.tests, [&](const PlannedTest& test) { return !own.contains(test.id); });
  std::erase_if(plan.settled, [&](const TestResult& test) { return !own.contains(test.id); });
}

}  // namespace grindgate
