#include "judge/blame.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace grindgate {
namespace {

constexpr std::ptrdiff_t max_culprits = 8;
constexpr std::ptrdiff_t max_counterweights = 2;  // sites that moved the other way
constexpr std::size_t max_common_causes = 3;

// A site in either run or in both.
struct SitePair {
  const Site* before = nullptr;
  const Site* after = nullptr;
  std::int64_t change = 0;
};

// The most that a site which is not listed can have cost.
std::uint64_t unlisted_bound(const TestResult* test, Cost cost) {
  if (test == nullptr) return 0;
  const Attribution& attribution = test->attribution;
  const auto has_cost = [&](const Site& site) { return site.costs[cost] > 0; };
  if (attribution.cutoff[cost] > 0 || std::ranges::any_of(attribution.sites, has_cost)) {
    return attribution.cutoff[cost];
  }
  return count_of(metric_of(cost), test->counters).value_or(0);
}

std::vector<SitePair> pair_up(const std::vector<Site>& before, const std::vector<Site>& after) {
  std::vector<SitePair> pairs;
  auto old = before.begin();
  auto now = after.begin();
  while (old != before.end() || now != after.end()) {
    const auto order = old == before.end()  ? std::strong_ordering::greater
                       : now == after.end() ? std::strong_ordering::less
                                            : std::tie(old->object, old->function) <=>
                                                  std::tie(now->object, now->function);
    pairs.push_back(
        {std::is_lteq(order) ? &*old++ : nullptr, std::is_gteq(order) ? &*now++ : nullptr});
  }
  return pairs;
}

// The least that a site can have changed, where an unlisted side cost anything up to its bound.
std::int64_t certain_change(const SitePair& pair, Cost cost, std::uint64_t bound_before,
                            std::uint64_t bound_after) {
  const auto before = pair.before != nullptr ? pair.before->costs[cost] : bound_before;
  const auto after = pair.after != nullptr ? pair.after->costs[cost] : bound_after;
  const auto change = static_cast<std::int64_t>(after - before);
  if (pair.before == nullptr) return std::max<std::int64_t>(change, 0);
  return pair.after == nullptr ? std::min<std::int64_t>(change, 0) : change;
}

// The few that matter, largest first in the direction of `total`.
void keep_largest(std::vector<SitePair>& pairs, std::int64_t total) {
  const std::int64_t direction = total < 0 ? -1 : 1;
  std::erase_if(pairs, [&](const SitePair& pair) {
    const std::int64_t along = pair.change * direction;
    return along >= 0 ? along == 0 : -along < std::abs(total) / 20;
  });
  std::ranges::stable_sort(pairs, std::greater(),
                           [&](const SitePair& pair) { return pair.change * direction; });
  const auto along = std::ranges::count_if(
      pairs, [&](const SitePair& pair) { return pair.change * direction > 0; });
  const auto against = std::min(std::ssize(pairs) - along, max_counterweights);
  pairs.erase(pairs.begin() + std::min(along, max_culprits), pairs.end() - against);
}

Culprit culprit_of(const Site& site, const SitePair& pair, Cost cost) {
  Culprit culprit{site.object, site.function, site.file, site.line};
  culprit.change = pair.change;
  if (pair.before != nullptr) {
    culprit.before = pair.before->costs[cost];
    culprit.calls_before = pair.before->calls;
  }
  if (pair.after != nullptr) {
    culprit.after = pair.after->costs[cost];
    culprit.calls_after = pair.after->calls;
  }
  return culprit;
}

}  // namespace

Blame blame_for(Cost cost, std::uint64_t current, const TestResult& test,
                const TestResult* baseline) {
  const auto previous =
      baseline != nullptr ? count_of(metric_of(cost), baseline->counters) : std::nullopt;
  if (!previous) baseline = nullptr;
  Blame blame{.cost = cost, .of_change = previous.has_value()};
  blame.total = blame.rest = static_cast<std::int64_t>(current - previous.value_or(0));

  const std::vector<Site> none;
  const auto bound_before = unlisted_bound(baseline, cost);
  const auto bound_after = unlisted_bound(&test, cost);
  auto pairs =
      pair_up(baseline != nullptr ? baseline->attribution.sites : none, test.attribution.sites);
  for (SitePair& pair : pairs) pair.change = certain_change(pair, cost, bound_before, bound_after);
  keep_largest(pairs, blame.total);

  for (const SitePair& pair : pairs) {
    Culprit culprit = culprit_of(pair.after != nullptr ? *pair.after : *pair.before, pair, cost);
    if (blame.of_change && !culprit.before && bound_before == 0) culprit.before = 0;
    if (!culprit.after && bound_after == 0) culprit.after = 0;
    culprit.is_new = culprit.before == 0U;
    blame.rest -= culprit.change;
    blame.culprits.push_back(std::move(culprit));
  }
  return blame;
}

std::vector<CommonCause> common_causes(const std::vector<TestVerdict>& tests) {
  std::map<std::tuple<std::string, std::string>, CommonCause> by_function;
  for (const TestVerdict& test : tests) {
    const auto broken = std::ranges::find(test.readings, Standing::broken, &Reading::standing);
    if (test.state != TestState::regressed || broken == test.readings.end()) continue;
    const Blame& blame = broken->blame;
    if (!blame.of_change || blame.culprits.empty() || blame.culprits[0].change <= 0) continue;
    const Culprit& first = blame.culprits[0];
    CommonCause& cause = by_function[{first.object, first.function}];
    // Changes in different costs cannot be ranked, so the cost that reports list first stands.
    if (cause.tests++ == 0 || blame.cost < cause.cost ||
        (blame.cost == cause.cost && first.change > cause.culprit.change)) {
      cause.culprit = first;
      cause.cost = blame.cost;
    }
  }
  std::vector<CommonCause> causes;
  for (auto& [function, cause] : by_function) {
    if (cause.tests > 1) causes.push_back(std::move(cause));
  }
  std::ranges::stable_sort(causes, std::greater(), &CommonCause::tests);
  causes.resize(std::min(causes.size(), max_common_causes));
  return causes;
}

}  // namespace grindgate
