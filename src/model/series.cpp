#include "model/series.h"

#include <algorithm>
#include <map>

#include "util/text.h"

namespace grindgate {
namespace {

// A framework may number a test's cases 0, 1, 2 and so on. Their sizes are then their parameters.
void replace_indexes(Series& series) {
  for (std::size_t i = 0; i < series.members.size(); ++i) {
    if (series.members[i].size != i) return;
  }
  for (Series::Member& member : series.members) {
    const auto parameter = whole_number(member.test->parameter);
    member.size = parameter.value_or(0);
    if (!parameter && member.test->outcome == Outcome::measured) series.has_sizes = false;
  }
}

}  // namespace

std::vector<std::string> Series::ids() const {
  std::vector<std::string> all;
  all.reserve(members.size());
  for (const Member& member : members) all.push_back(member.test->id);
  return all;
}

std::optional<SizedId> series_of(const Budgets& budgets, const std::string& id) {
  if (auto sized = split_size(id)) return sized;
  std::optional<SizedId> found;
  for (const Rule& rule : budgets.rules) {
    for (const std::string& pattern : rule.tests) {
      if (auto sized = match_size(pattern, id)) found = std::move(sized);
    }
  }
  return found;
}

std::vector<Series> find_series(const Results& results, const Budgets& budgets) {
  std::map<std::string, std::vector<Series::Member>> by_id;
  for (const TestResult& test : results.tests) {
    if (const auto sized = series_of(budgets, test.id))
      by_id[sized->series].push_back({sized->number, &test});
  }
  std::vector<Series> all;
  for (auto& [id, members] : by_id) {
    Series& series = all.emplace_back(Series{id, std::move(members)});
    std::ranges::sort(series.members, {}, &Series::Member::size);
    replace_indexes(series);
    std::ranges::stable_sort(series.members, {}, &Series::Member::size);
  }
  return all;
}

}  // namespace grindgate
