#include "model/conditions.h"

#include <fmt/format.h>

#include <algorithm>

#include "util/text.h"

namespace grindgate {

std::vector<Difference> differences(const std::map<std::string, std::string>& before,
                                    const std::map<std::string, std::string>& after) {
  std::map<std::string, Difference> by_key;
  for (const auto& [key, value] : before) by_key[key].before = value;
  for (const auto& [key, value] : after) by_key[key].after = value;
  std::vector<Difference> changes;
  for (const auto& [key, entry] : by_key) {
    if (entry.before != entry.after) changes.push_back({key, entry.before, entry.after});
  }
  return changes;
}

std::vector<Difference> recorded_differences(const std::map<std::string, std::string>& before,
                                             const std::map<std::string, std::string>& after) {
  auto changes = differences(before, after);
  std::erase_if(changes,
                [](const Difference& change) { return change.before.value_or("").empty(); });
  return changes;
}

void add_differences(std::vector<Difference>& changes, const std::vector<Difference>& more) {
  for (const Difference& change : more) {
    if (std::ranges::count(changes, change) == 0) changes.push_back(change);
  }
}

const Conditions& conditions_for(const Results& results, const std::string& id) {
  static const Conditions unknown;
  const auto found = results.conditions.find(target_of(id));
  return found != results.conditions.end() ? found->second : unknown;
}

std::map<std::string, std::string> toolchain_for(const Results& results, const TestResult& test) {
  auto toolchain = test.toolchain;
  const auto& of_target = conditions_for(results, test.id).toolchain;
  toolchain.insert(of_target.begin(), of_target.end());
  return toolchain;
}

std::string describe_differences(const std::vector<Difference>& changes) {
  const auto quoted = [](const std::optional<std::string>& value) {
    return value ? '"' + *value + '"' : "not set";
  };
  std::vector<std::string> phrases;
  phrases.reserve(changes.size());
  for (const auto& [key, before, after] : changes)
    phrases.push_back(fmt::format("{} was {} and is now {}", key, quoted(before), quoted(after)));
  return join(phrases, "; ");
}

}  // namespace grindgate
