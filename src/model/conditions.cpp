#include "model/conditions.h"

#include <fmt/format.h>

namespace grindgate {

std::vector<std::string> differences(const std::map<std::string, std::string>& before,
                                     const std::map<std::string, std::string>& after) {
  auto keys = before;
  keys.insert(after.begin(), after.end());
  std::vector<std::string> phrases;
  for (const auto& entry : keys) {
    const auto shown = [&](const std::map<std::string, std::string>& side) -> std::string {
      const auto found = side.find(entry.first);
      return found == side.end() ? "not set" : '"' + found->second + '"';
    };
    if (shown(before) == shown(after)) continue;
    phrases.push_back(
        fmt::format("{} was {} and is now {}", entry.first, shown(before), shown(after)));
  }
  return phrases;
}

}  // namespace grindgate
