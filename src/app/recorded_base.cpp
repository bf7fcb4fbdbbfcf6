#include "app/recorded_base.h"

#include <algorithm>
#include <map>
#include <set>

#include "app/invocation.h"
#include "discover/discover.h"
#include "discover/plan.h"
#include "exec/measure.h"
#include "history/base.h"
#include "history/records.h"
#include "model/selection.h"
#include "model/sizes.h"
#include "os/child.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

// The conditions and the selection that measuring the work tree will have.
Results planned_run(const Repository& repository, const Project& project,
                    const MeasureRequest& request) {
  const Workspace workspace;
  const Workload workload = find_workload({project.config, request.tests, workspace});
  const Plan plan = make_plan(workload, workspace, nullptr);
  if (!workload.problems.empty()) throw refusal("{}", workload.problems[0]);
  if (const auto failed = std::ranges::find_if(plan.settled, has_error);
      failed != plan.settled.end())
    throw refusal("{} cannot be measured in the work tree: {}", failed->id, failed->cause);
  const Installation installation =
      find_installation(request.valgrind.value_or(project.config.valgrind));
  Results head{.selections = {workload.selection}};
  for (const Program& program : plan.programs)
    head.conditions[program.target.name] = conditions_of(program, installation);
  add_invocations(head, project.config, request.tests, repository.root());
  return head;
}

std::map<std::string, std::vector<std::string>> commands_in(const Config& config) {
  std::map<std::string, std::vector<std::string>> commands;
  for (const Target& target : config.targets) {
    if (!target.command.empty()) commands[target.name] = target.command;
  }
  return commands;
}

// What the current config leaves out shows as missing only if the record has all that the merge
// base's own config measures.
std::optional<std::string> why_not_own(const Repository& repository, const Config& own_config,
                                       const TestRequest& request, const Results& record) {
  const BinarySource* source = request.binaries();
  if (source != nullptr && source->binaries.empty()) {
    const auto commands = commands_in(own_config);
    if (commands.empty() && own_config.builds.empty()) return std::nullopt;
    std::set<std::string> recorded;
    for (const auto& [name, conditions] : record.conditions)
      recorded.insert({name, without_size(name)});
    for (const auto& [name, command] : commands) {
      if (request.filters.empty() && own_config.filter.empty() && !recorded.contains(name))
        return "it lacks " + name;
    }
  }
  Results own{.conditions = record.conditions};
  add_invocations(own, own_config, request, repository.root());
  if (own.conditions == record.conditions) return std::nullopt;
  return "it was made with another config than that commit's own";
}

// A target that the record lacks passes as new. So it must be certain that the change adds it, and
// that it is not an old one under another name.
std::optional<std::string> why_not_new(const Config& own_config, const Config& config,
                                       const TestRequest& request, const Results& record,
                                       const Results& head) {
  const std::vector<std::string> added = added_targets(record, head);
  if (added.empty()) return std::nullopt;
  const auto before = commands_in(own_config);
  const auto was_there = [&](const std::string& name) {
    return before.contains(name) || before.contains(without_size(name));
  };
  const bool has_same_commands = before == commands_in(config);
  const bool is_new = request.build() != nullptr
                          ? has_same_commands
                          : request.binaries()->binaries.empty() &&
                                std::ranges::none_of(added, was_there) &&
                                own_config.builds == config.builds &&
                                ((has_same_commands && !config.builds.empty()) ||
                                 lost_targets(record, head).empty());
  return is_new ? std::nullopt : std::optional("it lacks " + join(added, ", "));
}

// Some metrics are measured only once a rule names them.
std::optional<std::string> why_not_complete(const Results& record, const Budgets& budgets) {
  for (const TestResult& test : record.tests) {
    if (test.outcome != Outcome::measured) continue;
    for (const auto& [metric, limit] : limits_for(budgets, test.id)) {
      if (limit.max_increase && !limit.origin.empty() && !count_of(*metric, test.counters))
        return fmt::format("it lacks {}", metric->key);
    }
  }
  return std::nullopt;
}

// Leaves in the results what measuring one shard of the merge base would have given.
void keep_shard_of(Results& results, Shard shard, const Budgets& budgets) {
  Plan plan;
  for (const TestResult& test : results.tests) plan.tests.push_back({test.id});
  for (const TestResult& setup : results.setups) plan.setups.push_back({setup.id});
  keep_shard(plan, shard, false, budgets);
  std::set<std::string> kept;
  for (const auto* tests : {&plan.tests, &plan.setups}) {
    for (const PlannedTest& test : *tests) kept.insert(test.id);
  }
  for (auto* tests : {&results.tests, &results.setups})
    std::erase_if(*tests, [&](const TestResult& test) { return !kept.contains(test.id); });
  results.shard = std::move(shard);
}

RecordedBase choose_record(const Repository& repository, const std::string& commit,
                           const Project& project, const MeasureRequest& request) {
  const Records records(repository);
  if (records.tip().empty())
    return {.why_not = "this repository has no history", .has_history = false};
  const std::vector<Record> candidates = records.of({commit})[0];
  if (candidates.empty()) return {.why_not = "it was not recorded"};
  const Results head = planned_run(repository, project, request);
  const Config own_config = config_at(repository, commit, project);
  // Only a build of the merge base can list the tests that a new filter leaves out.
  if (request.tests.filters.empty() && own_config.filter != project.config.filter)
    return {.why_not = "this change edits the config's filter"};
  std::set<std::string> reasons;
  for (const Record& candidate : candidates) {
    Results record;
    auto reason = why_not_base(*candidate.outline, head);
    if (!reason) {
      record = records.results(candidate);
      reason = why_not_new(own_config, project.config, request.tests, record, head);
    }
    if (!reason) reason = why_not_own(repository, own_config, request.tests, record);
    if (!reason) reason = why_not_complete(record, project.config.budgets);
    if (reason) {
      reasons.insert(abridge(*reason, 400));
      continue;
    }
    record = selected_part(std::move(record), head);
    if (request.shard) keep_shard_of(record, *request.shard, project.config.budgets);
    record.notices = {fmt::format("Compared with the recorded results of the merge base, {}.",
                                  commit.substr(0, 10))};
    return {std::move(record)};
  }
  return {.why_not = fmt::format("{}: {}",
                                 candidates.size() > 1 ? "none of its records fits this run"
                                                       : "its record does not fit this run",
                                 join({reasons.begin(), reasons.end()}, ". In another: "))};
}

}  // namespace

RecordedBase find_recorded_base(const Repository& repository, const std::string& commit,
                                const Project& project, const MeasureRequest& request) {
  try {
    return choose_record(repository, commit, project, request);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    return {.why_not = error.what()};
  }
}

}  // namespace grindgate
