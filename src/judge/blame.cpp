#include "judge/blame.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "judge/culprit_lines.h"
#include "judge/graph_diff.h"
#include "judge/root_cause.h"
#include "model/culprits.h"

namespace grindgate {
namespace {

constexpr std::ptrdiff_t max_culprits = 8;
constexpr std::ptrdiff_t max_opposite_culprits = 3;  // functions that moved the other way
constexpr std::size_t max_suspects = 3;
constexpr std::size_t max_common_causes = 3;
constexpr std::size_t max_path_steps = 4;
// Massif adds less than this to a block, for its header and alignment.
constexpr std::uint64_t max_block_overhead = 64;

using Functions = std::vector<const FunctionChange*>;

bool have_same_costs(const Attribution& a, const Attribution& b, Cost cost) {
  return a.small == b.small &&
         std::ranges::equal(a.sites, b.sites, [&](const Site& one, const Site& other) {
           return one.costs[cost] == other.costs[cost] && one.function == other.function;
         });
}

Functions named_functions(const GraphDiff& graph) {
  Functions named;
  for (const FunctionChange& function : graph.functions) {
    if (function.site() != nullptr) named.push_back(&function);
  }
  std::ranges::sort(named, {}, [](const FunctionChange* function) {
    return std::tie(function->site()->object, function->site()->function);
  });
  return named;
}

// Keeps the functions that moved furthest in the direction of `total`, largest first, followed by a
// few that moved the other way by at least 5% of it.
Functions largest_changes(Functions functions, std::int64_t total) {
  const auto along = [&](const FunctionChange* function) {
    return total < 0 ? -function->change : function->change;
  };
  std::erase_if(functions, [&](const FunctionChange* function) {
    return along(function) >= 0 ? along(function) == 0 : -along(function) < std::abs(total) / 20;
  });
  std::ranges::stable_sort(functions, std::greater(), along);
  const auto with = std::ranges::count_if(functions, [&](auto* one) { return along(one) > 0; });
  const auto against = std::min(std::ssize(functions) - with, max_opposite_culprits);
  functions.erase(functions.begin() + std::min(with, max_culprits), functions.end() - against);
  return functions;
}

// Follows the calls that brought most of a function's change.
std::vector<PathStep> path_from(const GraphDiff& graph, const FunctionChange& culprit) {
  std::vector<PathStep> path;
  const std::int64_t direction = culprit.change < 0 ? -1 : 1;
  for (const FunctionChange* at = &culprit; path.size() < max_path_steps && !at->callees.empty();) {
    const CallChange& call = graph.calls[std::ranges::max(
        at->callees, {}, [&](std::size_t index) { return graph.calls[index].moved * direction; })];
    at = &graph.functions[call.callee];
    const Site* site = at->site();
    if (site == nullptr || call.moved * direction <= std::abs(culprit.change) / 5) break;
    const LineCost* line = costliest_line(*site, graph.cost);
    PathStep& step = path.emplace_back(
        PathStep{call.kind, site->function, line != nullptr ? line->file : site->file,
                 line != nullptr ? line->line : site->line, call.moved, call.count_before});
    if (call.after == nullptr) {
      step.calls_after = 0;
    } else if (!call.after->is_estimate && call.after->count > 0) {
      step.calls_after = call.after->count;
    }
  }
  return path;
}

// What a function cost before, with the calls whose change became its own.
std::optional<std::uint64_t> cost_before(const GraphDiff& graph, const FunctionChange& function) {
  if (!function.before.cost || !function.after.cost) return function.before.cost;
  auto cost = static_cast<std::int64_t>(*function.before.cost);
  for (const std::size_t index : function.callees) {
    const CallChange& call = graph.calls[index];
    if (call.moved == 0) continue;
    const Call* known = call.before != nullptr ? call.before : call.after;
    const auto inclusive = static_cast<std::int64_t>(known->costs[graph.cost]);
    if (call.before != nullptr) {
      cost += inclusive;
    } else if (call.count_before != 0U) {
      cost += std::max<std::int64_t>(inclusive - call.moved, 0);
    }
  }
  return std::max(cost, -function.change);
}

Culprit culprit_of(const GraphDiff& graph, const FunctionChange& function, bool of_change) {
  const Site& site = *function.site();
  const Site* old = function.before.site;
  Culprit culprit{site.object, site.function, site.file, site.line};
  culprit.after = function.after.cost;
  culprit.change = function.change;
  if (function.after.site != nullptr) culprit.calls_after = site.whole_calls();
  if (!of_change) return culprit;
  culprit.before = cost_before(graph, function);
  if (culprit.before && culprit.after) culprit.after = *culprit.before + culprit.change;
  if (old != nullptr) culprit.calls_before = old->whole_calls();
  if (old != nullptr && old->function != site.function) culprit.old_function = old->function;
  culprit.path = path_from(graph, function);
  culprit.is_new = function.before.is_known_absent();
  culprit.is_test_code = is_test_code(site);
  return culprit;
}

void put_suspects_first(Blame& blame, const Functions& functions, const auto& culprit_for) {
  std::vector<Culprit> rows;
  for (const FunctionChange* function : functions) {
    if (!function->before.cost && is_suspect(blame, {.after = function->after.cost}))
      rows.push_back(culprit_for(function));
  }
  std::ranges::stable_sort(rows, std::greater(), &Culprit::after);
  rows.resize(std::min(rows.size(), max_suspects));
  for (Culprit& culprit : blame.culprits) {
    if (!is_suspect(blame, culprit)) rows.push_back(std::move(culprit));
  }
  blame.culprits = std::move(rows);
}

// The bytes of a peak that are the allocator's headers and padding, which no site holds. Absent if
// they cannot be told from stacks, or from the sites that were left out.
std::optional<std::uint64_t> allocator_overhead(const TestResult& test, std::uint64_t peak) {
  const auto blocks = test.counters.find(Counter::allocations);
  if (blocks == test.counters.end()) return std::nullopt;
  for (const Site& site : test.attribution.sites)
    peak -= std::min(peak, site.costs[Cost::peak_heap]);
  if (peak > blocks->second * max_block_overhead) return std::nullopt;
  return peak;
}

void add_allocator_overhead(Blame& blame, std::uint64_t current, const TestResult& test,
                            const TestResult* baseline) {
  std::uint64_t cutoff = test.attribution.cutoff[Cost::peak_heap];
  Culprit row{.function = std::string(allocator_overhead_name),
              .after = allocator_overhead(test, current)};
  if (baseline != nullptr) {
    cutoff = std::max(cutoff, baseline->attribution.cutoff[Cost::peak_heap]);
    row.before = allocator_overhead(*baseline, current - blame.total);
    if (!row.before) return;
  }
  if (!row.after) return;
  row.change = static_cast<std::int64_t>(*row.after - row.before.value_or(0));
  if (static_cast<std::uint64_t>(std::abs(row.change)) > 20 * cutoff)
    blame.culprits.push_back(std::move(row));
}

}  // namespace

Blame blame_for(Cost cost, std::uint64_t current, const TestResult& test,
                const TestResult* baseline, const SourceDiff* diff) {
  const auto previous =
      baseline != nullptr ? count_of(metric_of(cost), baseline->counters) : std::nullopt;
  if (!previous) baseline = nullptr;
  Blame blame{.cost = cost, .of_change = previous.has_value()};
  blame.total = blame.rest = static_cast<std::int64_t>(current - previous.value_or(0));

  // Most tests did not change at all, and comparing their graphs would take most of the time.
  if (baseline != nullptr && have_same_costs(test.attribution, baseline->attribution, cost))
    return blame;
  GraphDiff graph = diff_graphs(cost, test, baseline);
  std::vector<std::vector<SourceEdit>> edits(graph.functions.size());
  if (diff != nullptr) edits = find_edits(graph, *diff);
  if (blame.of_change) find_root_causes(graph);
  const auto culprit_for = [&](const FunctionChange* function) {
    Culprit culprit = culprit_of(graph, *function, blame.of_change);
    choose_line(culprit, graph, *function, diff, edits[function - graph.functions.data()]);
    return culprit;
  };
  const Functions named = named_functions(graph);
  for (const FunctionChange* function : largest_changes(named, blame.total))
    blame.culprits.push_back(culprit_for(function));
  if (first_culprit(blame) == nullptr) put_suspects_first(blame, named, culprit_for);
  if (cost == Cost::peak_heap && !blame.culprits.empty())
    add_allocator_overhead(blame, current, test, baseline);
  for (const Culprit& culprit : blame.culprits) blame.rest -= culprit.change;

  // Only the named sites have lines, so a small one may have been edited.
  if (diff != nullptr && test.attribution.small.empty() &&
      std::ranges::none_of(graph.functions, &FunctionChange::is_edited)) {
    note_changes_elsewhere(blame, *diff);
  }
  return blame;
}

Blame blame_for(const Metric& metric, const Counters& counters, const TestResult& test,
                const TestResult* baseline) {
  const Cost cost =
      cost_behind(metric, counters, baseline != nullptr ? baseline->counters : Counters{});
  return blame_for(cost, count_of(metric_of(cost), counters).value_or(0), test, baseline);
}

std::vector<CommonCause> common_causes(const std::vector<TestVerdict>& tests) {
  std::map<std::pair<std::string, std::string>, CommonCause> by_function;
  for (const TestVerdict& test : tests) {
    if (test.state != TestState::regressed) continue;
    std::set<const CommonCause*> counted;
    for (const MetricComparison& comparison : test.comparisons) {
      const Blame& blame = comparison.blame;
      const Culprit* first = first_culprit(blame);
      if (comparison.status != Status::broken || !blame.of_change || first == nullptr ||
          first->change <= 0) {
        continue;
      }
      CommonCause& cause = by_function[{first->object, first->function}];
      if (counted.insert(&cause).second) ++cause.tests;
      const auto at = std::ranges::lower_bound(cause.costs, blame.cost);
      const bool is_first_cost = at == cause.costs.begin();
      const bool is_new_cost = at == cause.costs.end() || *at != blame.cost;
      if (is_new_cost) cause.costs.insert(at, blame.cost);
      if (is_first_cost && (is_new_cost || first->change > cause.culprit.change))
        cause.culprit = *first;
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

void explain_with_sources(Verdict& verdict, const SourceDiff& diff) {
  for (auto* tests : {&verdict.tests, &verdict.setups}) {
    for (TestVerdict& test : *tests) {
      for (MetricComparison& comparison : test.comparisons) {
        Blame& blame = comparison.blame;
        if (!blame.of_change) continue;
        const auto previous = count_of(metric_of(blame.cost), test.baseline->counters).value_or(0);
        blame = blame_for(blame.cost, previous + blame.total, *test.result, test.baseline, &diff);
        if (blame.cost == Cost::ir) test.instructions = blame;
      }
    }
  }
  verdict.common_causes = common_causes(verdict.tests);
}

}  // namespace grindgate
