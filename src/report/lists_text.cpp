#include "report/lists_text.h"

#include <algorithm>

#include "util/text.h"

namespace grindgate {

std::string some_tests(const std::vector<std::string>& ids) {
  const std::size_t named = std::min<std::size_t>(ids.size(), 3);
  std::string text = ids.size() > named ? counted(ids.size(), "test") + ", such as " : "";
  for (std::size_t i = 0; i < named; ++i)
    text.append(i == 0 ? "" : i + 1 < named ? ", " : " and ").append(ids[i]);
  return text;
}

std::string tools_text(const std::set<Tool>& tools) {
  std::vector<std::string> names;
  names.reserve(tools.size());
  for (const Tool tool : tools) names.emplace_back(name_in(tool_names, tool));
  return join(names, " and ");
}

std::vector<std::pair<std::string, std::vector<std::string>>> largest_groups_first(
    const std::map<std::string, std::vector<std::string>>& tests_by_text) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups(tests_by_text.begin(),
                                                                       tests_by_text.end());
  for (auto& [text, tests] : groups) std::ranges::sort(tests);
  std::ranges::stable_sort(groups, std::greater(),
                           [](const auto& group) { return group.second.size(); });
  return groups;
}

}  // namespace grindgate
