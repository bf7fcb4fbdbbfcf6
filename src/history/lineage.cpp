#include "history/lineage.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "model/conditions.h"
#include "model/history.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::map<std::string, std::string> all_values(const Conditions& conditions) {
  auto values = conditions.settings;
  values.insert(conditions.toolchain.begin(), conditions.toolchain.end());
  const auto invocation = conditions.context.find(std::string(invocation_key));
  if (invocation != conditions.context.end()) values.insert(*invocation);
  return values;
}

}  // namespace

std::size_t distance_between(const Conditions& a, const Conditions& b) {
  std::size_t distance = 0;
  for (const Difference& change : differences(all_values(a), all_values(b))) {
    const std::string before = change.before.value_or("");
    const std::string after = change.after.value_or("");
    std::map<std::string_view, int> balance;
    for (const std::string_view word : split(before, ' ')) ++balance[word];
    for (const std::string_view word : split(after, ' ')) --balance[word];
    for (const auto& [word, count] : balance) distance += count != 0 ? 1 : 0;
  }
  return distance;
}

std::size_t Lineages::add(const Conditions& conditions, std::size_t commit) {
  for (std::size_t i = seen_.size(); i-- > 0;) {
    if (seen_[i].conditions != &conditions && !same_conditions(*seen_[i].conditions, conditions))
      continue;
    seen_[i].conditions = &conditions;
    seen_[i].last = commit;
    return i;
  }
  seen_.push_back({&conditions, commit, commit, seen_.size()});
  return seen_.size() - 1;
}

void Lineages::link() {
  // Each is the distance, the commits in between, and the numbers of the older and the newer.
  std::vector<std::tuple<std::size_t, std::size_t, std::size_t, std::size_t>> pairs;
  for (std::size_t newer = 0; newer < seen_.size(); ++newer) {
    for (std::size_t older = 0; older < newer; ++older) {
      if (seen_[older].last >= seen_[newer].first) continue;
      pairs.emplace_back(distance_between(conditions(older), conditions(newer)),
                         seen_[newer].first - seen_[older].last, older, newer);
    }
  }
  // In the order of time, so that a lineage never skips conditions that came in between.
  std::ranges::sort(
      pairs, {}, [&](const auto& pair) { return std::pair(seen_[std::get<3>(pair)].first, pair); });
  for (const auto& [distance, gap, older, newer] : pairs) {
    if (seen_[older].is_continued || seen_[newer].lineage != newer) continue;
    seen_[older].is_continued = true;
    seen_[newer].lineage = seen_[older].lineage;
  }
}

std::size_t Lineages::nearest(const Conditions& conditions) const {
  return std::ranges::min(seen_, {},
                          [&](const Seen& one) {
                            const bool is_same = same_conditions(*one.conditions, conditions);
                            return std::tuple(!is_same, one.is_continued,
                                              distance_between(*one.conditions, conditions),
                                              ~one.last);
                          })
      .lineage;
}

std::string Lineages::label(std::size_t lineage) const {
  const auto own = std::ranges::find_if(
      seen_, [&](const Seen& one) { return one.lineage == lineage && !one.is_continued; });
  std::map<std::string, std::string> telling;
  for (const Seen& other : seen_) {
    if (other.is_continued || other.lineage == lineage) continue;
    // The compiler sorts before the flags, which repeat it.
    auto changes = differences(other.conditions->toolchain, own->conditions->toolchain);
    if (changes.empty())
      changes = differences(all_values(*other.conditions), all_values(*own->conditions));
    if (!changes.empty()) telling.emplace(changes[0].key, changes[0].after.value_or("not set"));
  }
  std::vector<std::string> parts;
  parts.reserve(telling.size());
  for (const auto& [key, value] : telling) parts.push_back(join({key, value}, ": "));
  return clean_line(join(parts, "; "));
}

}  // namespace grindgate
