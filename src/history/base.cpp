#include "history/base.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/conditions.h"
#include "model/history.h"
#include "model/selection.h"
#include "model/sizes.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Whether the run measures the target, at any size.
bool runs_target(const Results& head, const std::string& target) {
  const auto first_size = head.conditions.lower_bound(target + "/n=");
  return head.conditions.contains(target) ||
         (first_size != head.conditions.end() && without_size(first_size->first) == target);
}

bool is_in_run(const Results& head, const std::string& id) {
  return is_selected(head, id) &&
         (!head.selections.at(0).some_targets || runs_target(head, target_of(id)));
}

// This compares the selections and not the tests, since a test that the change deletes must be in
// the record too.
bool covers(const Selection& recorded, const Selection& wanted) {
  const auto is_within = [](const std::vector<std::string>& some,
                            const std::vector<std::string>& all) {
    return std::ranges::all_of(some,
                               [&](const auto& one) { return std::ranges::count(all, one) > 0; });
  };
  return (recorded.filters.empty() ||
          (!wanted.filters.empty() && is_within(wanted.filters, recorded.filters))) &&
         is_within(recorded.excluded, wanted.excluded) &&
         (!recorded.some_targets || wanted.some_targets);
}

std::string why_conditions_differ(const Conditions& before, const Conditions& now) {
  auto changes = differences(before.settings, now.settings);
  add_differences(changes, differences(before.toolchain, now.toolchain));
  return changes.empty() ? "its command, environment or options were different"
                         : describe_differences(changes);
}

}  // namespace

std::optional<std::string> why_not_base(const Results& record, const Results& head) {
  std::size_t shared = 0;
  for (const auto& [target, now] : head.conditions) {
    const auto before = record.conditions.find(target);
    if (before == record.conditions.end()) continue;
    ++shared;
    if (!same_conditions(before->second, now))
      return fmt::format("for {}, {}", target, why_conditions_differ(before->second, now));
  }
  if (shared == 0) return "it has none of this run's targets";
  if (std::ranges::none_of(record.selections, [&](const Selection& selection) {
        return covers(selection, head.selections.at(0));
      }))
    return "it was made with other filters or programs, which may leave out tests of this run";
  for (const TestResult& test : record.tests) {
    // A target that failed as a whole stands for all its tests.
    if (has_error(test) && (is_in_run(head, test.id) || runs_target(head, test.id)))
      return fmt::format("{} could not be measured there ({})", test.id, test.cause);
  }
  return std::nullopt;
}

std::vector<std::string> added_targets(const Results& record, const Results& head) {
  std::vector<std::string> added;
  for (const auto& [target, conditions] : head.conditions) {
    if (!record.conditions.contains(target)) added.push_back(target);
  }
  return added;
}

std::vector<std::string> lost_targets(const Results& record, const Results& head) {
  std::set<std::string> lost;
  for (const TestResult& test : record.tests) {
    if (!head.conditions.contains(target_of(test.id)) && is_in_run(head, test.id))
      lost.insert(target_of(test.id));
  }
  return {lost.begin(), lost.end()};
}

Results selected_part(Results record, const Results& head) {
  std::set<std::string> targets;
  for (auto* tests : {&record.tests, &record.setups}) {
    std::erase_if(*tests, [&](const TestResult& test) { return !is_in_run(head, test.id); });
    for (const TestResult& test : *tests) targets.insert(target_of(test.id));
  }
  std::erase_if(record.conditions, [&](const auto& one) { return !targets.contains(one.first); });
  record.selections = head.selections;
  return record;
}

}  // namespace grindgate
