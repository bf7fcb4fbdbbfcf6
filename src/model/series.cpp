#include "model/series.h"

#include <algorithm>
#include <map>

#include "model/conditions.h"
#include "model/matching.h"
#include "util/text.h"

namespace grindgate {
namespace {

// A framework may number a test's cases 0, 1, 2 and so on. Their sizes are then their parameters.
void replace_indexes(Series& series) {
  bool counts_from_zero = true;
  std::uint64_t largest_parameter = 0;
  for (std::size_t i = 0; i < series.members.size(); ++i) {
    counts_from_zero = counts_from_zero && series.members[i].size == i;
    largest_parameter =
        std::max(largest_parameter, whole_number(series.members[i].test->parameter).value_or(0));
  }
  // A filter may have left out some of the numbers. A target's sizes are never indexes.
  if (split_size(series.members[0].test->id) ||
      (!counts_from_zero && largest_parameter <= series.members.back().size))
    return;
  for (Series::Member& member : series.members) {
    const auto parameter = whole_number(member.test->parameter);
    member.size = parameter.value_or(0);
    if (!parameter && member.test->outcome == Outcome::measured) series.has_sizes = false;
  }
}

// Google Benchmark appends each argument as "/16" or "/NAME:16", and then its own settings
// likewise.
std::optional<SizedId> split_argument(const std::string& id) {
  const std::size_t colons = id.find("::");
  if (colons == std::string::npos) return std::nullopt;
  for (std::size_t slash = colons; (slash = id.find('/', slash + 1)) < id.find('.', colons);) {
    const std::size_t end = std::min(id.find('/', slash + 1), id.size());
    const std::string_view part = std::string_view(id).substr(slash + 1, end - slash - 1);
    if (part.starts_with("iterations:") || part.starts_with("repeats:") ||
        part.starts_with("threads:"))
      break;
    const std::string_view digits = part.substr(part.rfind(':') + 1);
    if (const auto number = whole_number(digits))
      return SizedId{id.substr(0, end - digits.size()).append(size_placeholder) + id.substr(end),
                     *number};
  }
  return std::nullopt;
}

std::optional<SizedId> declared_series_of(const Budgets& budgets, const std::string& id) {
  if (auto sized = split_size(id)) return sized;
  std::optional<SizedId> found;
  for (const Rule& rule : budgets.rules) {
    for (const std::string& pattern : rule.tests) {
      if (auto sized = match_size(pattern, id)) found = std::move(sized);
    }
  }
  return found;
}

// A few arguments, or consecutive ones, are more likely to choose among variants than to be sizes.
bool is_range(const std::vector<Series::Member>& sorted) {
  constexpr std::size_t shortest_range = 4;
  return sorted.size() >= shortest_range &&
         sorted.back().size - sorted.front().size >= sorted.size();
}

}  // namespace

std::vector<std::string> Series::ids() const {
  std::vector<std::string> all;
  all.reserve(members.size());
  for (const Member& member : members) all.push_back(member.test->id);
  return all;
}

std::optional<SizedId> series_of(const Budgets& budgets, const std::string& id) {
  auto declared = declared_series_of(budgets, id);
  return declared ? declared : split_argument(id);
}

std::vector<Series> find_series(const Results& results, const Budgets& budgets) {
  std::map<std::string, std::vector<Series::Member>> by_id;
  for (const TestResult& test : results.tests) {
    const bool is_benchmark =
        conditions_for(results, test.id).settings.contains(iterations_setting);
    if (const auto sized = (is_benchmark ? series_of : declared_series_of)(budgets, test.id))
      by_id[sized->series].push_back({sized->number, &test});
  }
  std::vector<Series> all;
  for (auto& [id, members] : by_id) {
    std::ranges::sort(members, {}, &Series::Member::size);
    if (!declared_series_of(budgets, members[0].test->id) && !is_range(members)) continue;
    Series& series = all.emplace_back(Series{id, std::move(members)});
    replace_indexes(series);
    std::ranges::stable_sort(series.members, {}, &Series::Member::size);
  }
  return all;
}

}  // namespace grindgate
