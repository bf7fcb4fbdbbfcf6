#include "judge/blame.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "model/culprits.h"

namespace grindgate {
namespace {

constexpr std::ptrdiff_t max_culprits = 8;
constexpr std::ptrdiff_t max_opposite_culprits = 2;  // sites that moved the other way
constexpr std::size_t max_suspects = 3;
constexpr std::size_t max_common_causes = 3;

// The same site in the baseline and in this run. One of the two may be missing.
struct SitePair {
  const Site* before = nullptr;
  const Site* after = nullptr;
  std::optional<std::uint64_t> cost_before;  // both costs are absent below the cut-off
  std::optional<std::uint64_t> cost_after;
  std::int64_t change = 0;

  const Site& site() const { return after != nullptr ? *after : *before; }
};

// The most that a site which is not listed can have cost.
std::uint64_t unlisted_bound(const TestResult* test, Cost cost) {
  if (test == nullptr) return 0;
  const Attribution& attribution = test->attribution;
  const auto has_cost = [&](const Site& site) { return site.costs[cost] > 0; };
  if (attribution.cutoff[cost] > 0 || std::ranges::any_of(attribution.sites, has_cost) ||
      (cost == Cost::ir && !attribution.small.empty())) {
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

// What `site` cost in a test, where that is known. `named` is the test's own entry for the site, or
// null.
std::optional<std::uint64_t> cost_in(const TestResult* test, const Site* named, const Site& site,
                                     Cost cost, std::uint64_t bound) {
  if (named != nullptr) return named->costs[cost];
  if (test != nullptr && cost == Cost::ir) {
    if (const auto ir = small_ir(test->attribution, site)) return ir;
  }
  if (bound > 0) return std::nullopt;
  return 0;
}

// The smallest change that the site can have had, given that an unknown cost lies between zero and
// its bound.
std::int64_t certain_change(const SitePair& pair, std::uint64_t bound_before,
                            std::uint64_t bound_after) {
  const auto change = static_cast<std::int64_t>(pair.cost_after.value_or(bound_after) -
                                                pair.cost_before.value_or(bound_before));
  if (!pair.cost_before) return std::max<std::int64_t>(change, 0);
  return pair.cost_after ? change : std::min<std::int64_t>(change, 0);
}

// Keeps the sites that moved furthest in the direction of `total`, largest first, followed by a few
// that moved the other way by at least 5% of it.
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
  const auto against = std::min(std::ssize(pairs) - along, max_opposite_culprits);
  pairs.erase(pairs.begin() + std::min(along, max_culprits), pairs.end() - against);
}

Culprit culprit_of(const SitePair& pair, const Blame& blame) {
  const Site& site = pair.site();
  Culprit culprit{site.object, site.function, site.file, site.line};
  if (blame.of_change) culprit.before = pair.cost_before;
  culprit.after = pair.cost_after;
  culprit.change = pair.change;
  if (pair.before != nullptr) culprit.calls_before = pair.before->calls;
  if (pair.after != nullptr) culprit.calls_after = pair.after->calls;
  culprit.is_new = culprit.before == 0U;
  return culprit;
}

void put_suspects_first(Blame& blame, const std::vector<SitePair>& pairs) {
  std::vector<Culprit> rows;
  for (const SitePair& pair : pairs) {
    if (pair.cost_before) continue;
    if (Culprit culprit = culprit_of(pair, blame); is_suspect(blame, culprit))
      rows.push_back(std::move(culprit));
  }
  std::ranges::stable_sort(rows, std::greater(), &Culprit::after);
  rows.resize(std::min(rows.size(), max_suspects));
  for (Culprit& culprit : blame.culprits) {
    if (!is_suspect(blame, culprit)) rows.push_back(std::move(culprit));
  }
  blame.culprits = std::move(rows);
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
  for (SitePair& pair : pairs) {
    pair.cost_before = cost_in(baseline, pair.before, pair.site(), cost, bound_before);
    pair.cost_after = cost_in(&test, pair.after, pair.site(), cost, bound_after);
    pair.change = certain_change(pair, bound_before, bound_after);
  }
  auto largest = pairs;
  keep_largest(largest, blame.total);
  for (const SitePair& pair : largest) blame.culprits.push_back(culprit_of(pair, blame));
  if (first_culprit(blame) == nullptr) put_suspects_first(blame, pairs);
  for (const Culprit& culprit : blame.culprits) blame.rest -= culprit.change;
  return blame;
}

std::vector<CommonCause> common_causes(const std::vector<TestVerdict>& tests) {
  std::map<std::tuple<Cost, std::string, std::string>, CommonCause> by_function;
  for (const TestVerdict& test : tests) {
    if (test.state != TestState::regressed) continue;
    std::set<Cost> seen;  // a miss rate and its miss count share a cost, which counts once
    for (const MetricComparison& comparison : test.comparisons) {
      const Blame& blame = comparison.blame;
      const Culprit* first = first_culprit(blame);
      if (comparison.status != Status::broken || !blame.of_change || first == nullptr ||
          first->change <= 0 || !seen.insert(blame.cost).second) {
        continue;
      }
      CommonCause& cause = by_function[{blame.cost, first->object, first->function}];
      cause.costs = {blame.cost};
      ++cause.tests;
      if (first->change > cause.culprit.change) cause.culprit = *first;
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
