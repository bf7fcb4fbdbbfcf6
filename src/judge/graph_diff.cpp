#include "judge/graph_diff.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "util/text.h"

namespace grindgate {
namespace {

using FiguresByKey = std::map<std::uint32_t, FunctionFigures>;
using KeyMap = std::map<std::uint32_t, std::uint32_t>;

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

// The figures of a function that a run does not list.
FunctionFigures unlisted_figures(const TestResult* test, Cost cost) {
  FunctionFigures figures;
  if (unlisted_bound(test, cost) == 0) figures.cost = 0;
  if (unlisted_bound(test, Cost::ir) == 0) figures.ir = 0;
  return figures;
}

FiguresByKey listed_figures(const Attribution& attribution, Cost cost, FunctionFigures unlisted) {
  const auto if_known = [](std::uint64_t calls) {
    return calls > 0 ? std::optional(calls) : std::nullopt;
  };
  unlisted.ran = true;
  FiguresByKey figures;
  for (const SmallSite& site : attribution.small) {
    figures[site.key] = {nullptr, cost == Cost::ir ? site.ir : unlisted.cost, site.ir,
                         if_known(site.calls), true};
  }
  for (const Site& site : attribution.sites) {
    figures[key_of(site)] = {&site, site.costs[cost], site.costs[Cost::ir],
                             if_known(site.calls + site.inlined_calls), true};
  }
  for (const Call& call : attribution.calls) {
    figures.try_emplace(call.caller, unlisted);
    figures.try_emplace(call.callee, unlisted);
  }
  return figures;
}

std::string_view unqualified(std::string_view function) {
  return function.substr(function.rfind(':') + 1);
}

bool have_similar_names(const FunctionFigures& a, const FunctionFigures& b) {
  if (a.site == nullptr || b.site == nullptr) return false;
  const std::string_view first = unqualified(a.site->function);
  const std::string_view second = unqualified(b.site->function);
  return first == second || (std::min(first.size(), second.size()) >= 4 &&
                             (contains(first, second) || contains(second, first)));
}

// Pairs each function that is gone with a new one that took its place, and returns the new keys by
// the old. Callers and callees count as evidence, so one pair can lead to the next.
class RenameFinder {
 public:
  RenameFinder(const Attribution& old_graph, const FiguresByKey& before,
               const Attribution& new_graph, const FiguresByKey& after)
      : old_graph_(old_graph), new_graph_(new_graph), before_(before), after_(after) {}

  KeyMap find() {
    std::vector<std::uint32_t> gone = only_in(before_, after_);
    std::vector<std::uint32_t> fresh = only_in(after_, before_);
    for (std::size_t known = SIZE_MAX; known != renames_.size();) {
      known = renames_.size();
      std::erase_if(gone, [&](std::uint32_t old) {
        const auto best = std::ranges::max_element(
            fresh, {}, [&](std::uint32_t now) { return evidence(old, now); });
        if (best == fresh.end() || evidence(old, *best) < enough_evidence) return false;
        renames_[old] = *best;
        fresh.erase(best);
        return true;
      });
    }
    return renames_;
  }

 private:
  static constexpr int enough_evidence = 5;
  static constexpr std::size_t most_candidates = 40;

  static std::vector<std::uint32_t> only_in(const FiguresByKey& these, const FiguresByKey& others) {
    std::vector<std::uint32_t> keys;
    for (const auto& [key, figures] : these) {
      if (!others.contains(key)) keys.push_back(key);
    }
    std::ranges::stable_sort(keys, std::greater(), [&](auto key) { return these.at(key).ir; });
    keys.resize(std::min(keys.size(), most_candidates));
    return keys;
  }

  // Whether the two share a function at the `other` end of a call.
  bool share(std::uint32_t old, std::uint32_t now, std::uint32_t Call::*own,
             std::uint32_t Call::*other) const {
    return std::ranges::any_of(old_graph_.calls, [&](const Call& call) {
      if (call.*own != old) return false;
      const auto renamed = renames_.find(call.*other);
      const std::uint32_t wanted = renamed == renames_.end() ? call.*other : renamed->second;
      return std::ranges::any_of(new_graph_.calls, [&](const Call& one) {
        return one.*own == now && one.*other == wanted;
      });
    });
  }

  int evidence(std::uint32_t old, std::uint32_t now) const {
    const FunctionFigures& a = before_.at(old);
    const FunctionFigures& b = after_.at(now);
    if (a.site != nullptr && b.site != nullptr && a.site->function == b.site->function)
      return 2 * enough_evidence;  // it moved to another library
    const auto [low, high] = std::minmax({a.ir.value_or(0), b.ir.value_or(0)});
    int points = have_similar_names(a, b) ? 3 : 0;
    // Small functions often cost the same by chance.
    if (low == high && low >= 1000 && (!a.calls || a.calls == b.calls)) {
      points += enough_evidence;
    } else if (low > 0 && high - low <= high / 20) {
      points += 3;
    }
    if (a.calls && a.calls == b.calls) ++points;
    if (points == 0) return 0;
    if (share(old, now, &Call::callee, &Call::caller)) points += 2;
    if (share(old, now, &Call::caller, &Call::callee)) points += 2;
    return points;
  }

  const Attribution& old_graph_;
  const Attribution& new_graph_;
  const FiguresByKey& before_;
  const FiguresByKey& after_;
  KeyMap renames_;
};

// The smallest change that the function can have had, given that an unknown cost lies between zero
// and its bound.
std::int64_t certain_change(const FunctionChange& function, std::uint64_t bound_before,
                            std::uint64_t bound_after) {
  const auto& before = function.before.cost;
  const auto& after = function.after.cost;
  if (!before && !after) return 0;
  const auto change =
      static_cast<std::int64_t>(after.value_or(bound_after) - before.value_or(bound_before));
  if (!before) return std::max<std::int64_t>(change, 0);
  return after ? change : std::min<std::int64_t>(change, 0);
}

}  // namespace

GraphDiff diff_graphs(Cost cost, const TestResult& test, const TestResult* baseline) {
  static const Attribution none;
  const Attribution& old_graph = baseline != nullptr ? baseline->attribution : none;
  const Attribution& new_graph = test.attribution;
  const FunctionChange unlisted{0, unlisted_figures(baseline, cost), unlisted_figures(&test, cost)};
  const FiguresByKey before = listed_figures(old_graph, cost, unlisted.before);
  const FiguresByKey after = listed_figures(new_graph, cost, unlisted.after);
  const KeyMap renames = RenameFinder(old_graph, before, new_graph, after).find();
  const auto current_key = [&](std::uint32_t old) {
    const auto renamed = renames.find(old);
    return renamed == renames.end() ? old : renamed->second;
  };

  GraphDiff graph{cost};
  graph.has_calls_before = !old_graph.calls.empty();
  graph.all_calls_before = graph.has_calls_before && old_graph.calls_cutoff == 0;
  graph.all_calls_after = new_graph.calls_cutoff == 0;
  graph.ir_bound_before = unlisted_bound(baseline, Cost::ir);
  std::map<std::uint32_t, std::size_t> functions;
  const auto index_of = [&](std::uint32_t key) {
    const auto [entry, is_new] = functions.try_emplace(key, functions.size());
    if (is_new) graph.functions.emplace_back(unlisted).key = key;
    return entry->second;
  };
  for (const auto& [key, figures] : after) graph.functions[index_of(key)].after = figures;
  for (const auto& [key, figures] : before)
    graph.functions[index_of(current_key(key))].before = figures;
  const auto bound_before = unlisted_bound(baseline, cost);
  const auto bound_after = unlisted_bound(&test, cost);
  for (FunctionChange& function : graph.functions)
    function.change = function.own_change = certain_change(function, bound_before, bound_after);

  std::map<std::pair<std::size_t, std::size_t>, std::size_t> calls;
  const auto call_between = [&](std::uint32_t from, std::uint32_t to) -> CallChange& {
    const std::pair ends(functions.at(from), functions.at(to));
    const auto [entry, is_new] = calls.try_emplace(ends, calls.size());
    if (is_new) {
      graph.calls.push_back({ends.first, ends.second});
      graph.functions[ends.first].callees.push_back(entry->second);
      graph.functions[ends.second].callers.push_back(entry->second);
    }
    return graph.calls[entry->second];
  };
  for (const Call& call : new_graph.calls) call_between(call.caller, call.callee).after = &call;
  for (const Call& call : old_graph.calls)
    call_between(current_key(call.caller), current_key(call.callee)).before = &call;
  return graph;
}

}  // namespace grindgate
