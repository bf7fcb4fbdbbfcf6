#include "discover/plan.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "model/matching.h"
#include "model/selection.h"
#include "model/series.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

bool may_select_from(const std::vector<std::string>& filters, const std::string& target,
                     std::optional<std::uint64_t> size) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           return glob_match(filter, size ? with_size(target, *size) : target) ||
                  filter.starts_with(target + "::") ||
                  globs_may_overlap(filter, glob_escape(target) + "::*");
         });
}

double expected_ir(const Results* baseline, const std::string& id) {
  const TestResult* before = baseline == nullptr ? nullptr
                             : is_setup_id(id)   ? find_setup(*baseline, id)
                                                 : find_test(*baseline, id);
  return before == nullptr ? 0 : value_of(metric_of(Cost::ir), before->counters).value_or(0);
}

// Every other region includes the set-up already, or leaves it out on purpose.
bool has_setup(const Program& program) {
  return program.target.region.kind == RegionKind::test &&
         !std::ranges::all_of(program.cases, &Case::disabled);
}

// Where CTest gives several programs one name, the first decides how the set-up is started. It also
// covers the cases of the others that start in the same way.
void plan_setups(Plan& plan, const std::vector<std::string>& filters, const Results* baseline) {
  const auto start_of = [](const Target& target) {
    return std::tie(target.command, target.working_directory, target.env);
  };
  std::map<std::string, Program*> by_name;
  std::vector<const Program*> programs;
  for (const Program& program : plan.programs) programs.push_back(&program);
  std::ranges::stable_sort(programs, std::greater(), &Program::size);
  for (const Program* next : programs) {
    const Program& program = *next;
    const std::string id = setup_id(program.target.name);
    if (!has_setup(program) || (!filters.empty() && !glob_match_any(filters, id))) continue;
    Program*& setup = by_name[id];
    if (setup == nullptr) {
      setup = &plan.setup_programs.emplace_back(program);
      setup->forks_at_tests = false;
      setup->setup_of = &program;
      Target& target = setup->target;
      target.region.kind = RegionKind::setup;
      // The project's peak is looked for in the snapshots' trees. When time is counted in bytes,
      // massif keeps a snapshot after every large allocation.
      target.massif.time_unit = "B";
      target.massif.detailed_freq = 1;
      target.massif.max_snapshots = 30;
      // CTest's other rules are about the result of a test.
      target.rules = {target.rules.skip_return_code, target.rules.skip_patterns};
    } else if (start_of(setup->target) == start_of(program.target)) {
      std::ranges::copy(program.cases, std::back_inserter(setup->cases));
      std::ranges::copy(program.target.locks, std::back_inserter(setup->target.locks));
      setup->target.serial |= program.target.serial;
    }
  }
  static const Case no_case;
  for (const auto& [id, setup] : by_name)
    plan.setups.push_back({id, setup, &no_case, expected_ir(baseline, id)});
}

// A program that the baseline has as one test stays gated as a whole until its cases are accepted.
void plan_whole(Plan& plan, Program& program, Target target, const Workspace& workspace,
                const Results& baseline) {
  const std::string id = target.name;
  if (program.framework == &google_benchmark()) {
    plan.settled.push_back(
        {.id = id,
         .cause =
             "the baseline has it as one test, which ran for a fixed time and so could show no "
             "slowdown; run \"grindgate accept\" to gate each of its benchmarks instead"});
    return;
  }
  program.notices.push_back(fmt::format(
      "{} now has a test for each of its {}. The baseline has it as one test, so the whole program "
      "is still what is compared. Run \"grindgate accept\" to gate the cases instead.",
      id, counted(program.cases.size(), std::string(program.framework->title) + " case")));
  target.framework = "none";
  target.region = {};
  const Program& whole = plan.whole_programs.emplace_back(inspect(std::move(target), workspace));
  plan.tests.push_back({id, &whole, whole.cases.data(), expected_ir(&baseline, id)});
}

// Adds the tests of a target, at one of its sizes if it has any. `ids` are those that are taken.
void plan_target(Plan& plan, const Target& target, std::optional<std::uint64_t> size,
                 const std::vector<std::string>& filters, const Workspace& workspace,
                 const Results* baseline, std::set<std::string>& ids) {
  if (!may_select_from(filters, target.name, size)) return;
  Target sized = size ? at_size(target, *size) : target;
  try {
    plan.programs.push_back(inspect(std::move(sized), workspace));
  } catch (const Error& error) {
    if (error.code() == ExitCode::bad_input) throw;
    if (ids.insert(target.name).second)
      plan.settled.push_back({.id = target.name, .cause = clean_text(error.what())});
    return;
  }
  Program& program = plan.programs.back();
  program.size = size.value_or(0);
  // A plain program's id is its target's name, so each size counts as a target.
  if (size && !program.has_named_cases()) program.target.name = with_size(target.name, *size);
  ids.insert(setup_id(target.name));  // no case may have this id
  const auto ending = [&](const std::string& id) { return size ? with_size(id, *size) : id; };
  for (const Case& test : program.cases) {
    const std::string name =
        program.has_named_cases() ? target.name + "::" + clean_line(test.name) : target.name;
    std::string id = ending(name);
    for (int number = 2; !ids.insert(id).second; ++number)
      id = ending(fmt::format("{} #{}", name, number));
    if (!filters.empty() && !glob_match_any(filters, id)) continue;
    if (test.disabled) {
      plan.settled.push_back(
          {.id = id, .outcome = Outcome::skipped, .cause = std::string(test.why_disabled)});
    } else {
      plan.tests.push_back({id, &program, &test, expected_ir(baseline, id)});
    }
  }
  const TestResult* whole =
      baseline != nullptr && !size ? find_test(*baseline, target.name) : nullptr;
  if (whole != nullptr && whole->outcome == Outcome::measured && is_split(program.conditions) &&
      (filters.empty() || glob_match_any(filters, target.name) ||
       glob_match_any(filters, target.name + "::*")))
    plan_whole(plan, program, target, workspace, *baseline);
}

}  // namespace

Target at_size(Target target, std::uint64_t size) {
  bool has_placeholder = false;
  const auto fill_in = [&](std::string& text) {
    has_placeholder |= contains(text, size_placeholder);
    text = replace_all(text, size_placeholder, std::to_string(size));
  };
  std::ranges::for_each(target.command, fill_in);
  for (auto& [name, value] : target.env) fill_in(value);
  fill_in(target.standard_input);
  // Every size would cost the same, which passes any limit on growth.
  if (!has_placeholder)
    throw bad_input("{} has sizes, but no {} in its arguments or environment to pass them in",
                    target.name, size_placeholder);
  return target;
}

Plan make_plan(const Workload& workload, const Workspace& workspace, const Results* baseline) {
  const std::vector<std::string>& filters = workload.selection.filters;
  Plan plan{.settled = workload.settled};
  std::set<std::string> ids;
  for (const Target& target : workload.targets) {
    if (target.sizes.empty()) plan_target(plan, target, {}, filters, workspace, baseline, ids);
    for (const std::uint64_t size : target.sizes)
      plan_target(plan, target, size, filters, workspace, baseline, ids);
  }
  plan_setups(plan, filters, baseline);
  return plan;
}

void keep_shard(Plan& plan, Shard& shard, bool balanced, const Budgets& budgets) {
  constexpr double cost_of_a_test = 5e6;  // in instructions
  const auto unit_of = [&](const std::string& id) {
    return series_of(budgets, id).value_or(SizedId{id}).series;
  };
  std::map<std::string, double> weights;
  for (const PlannedTest& test : plan.tests)
    weights[unit_of(test.id)] += cost_of_a_test + test.expected_ir;
  for (const TestResult& test : plan.settled) weights.emplace(unit_of(test.id), 0);
  std::vector<std::pair<double, std::string>> order;
  order.reserve(weights.size());
  for (const auto& [id, weight] : weights) order.emplace_back(-weight, id);
  if (!balanced) std::ranges::for_each(order, [](auto& test) { test.first = 0; });
  std::ranges::sort(order);
  // The set-ups come last, so that they move no test to another shard.
  for (const PlannedTest& setup : plan.setups)
    order.emplace_back(-cost_of_a_test - setup.expected_ir, setup.id);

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
  std::erase_if(plan.tests, [&](const auto& test) { return !own.contains(unit_of(test.id)); });
  std::erase_if(plan.settled, [&](const auto& test) { return !own.contains(unit_of(test.id)); });
  std::erase_if(plan.setups, [&](const auto& setup) { return !own.contains(setup.id); });
}

}  // namespace grindgate
