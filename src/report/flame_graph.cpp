#include "report/flame_graph.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "report/wording.h"
#include "util/text.h"

namespace grindgate {
namespace {

using SiteKey = std::uint32_t;
using SitesByKey = std::map<SiteKey, const Site*>;

struct StackTree {
  std::map<std::string, StackTree> children;  // by function
  FlameFrame frame;
};

// One way in which a function is reached.
struct Caller {
  std::optional<SiteKey> key;  // absent for code outside the project, such as a test framework
  double weight = 0;
  bool is_estimate = false;
};
using Callers = std::map<SiteKey, std::vector<Caller>>;  // by callee, the heaviest first

Callers callers_in(const Attribution& attribution, Cost cost) {
  std::map<SiteKey, std::vector<const Call*>> incoming;
  std::map<SiteKey, double> inclusive;
  std::set<SiteKey> recursive;
  std::set<SiteKey> inlined;
  for (const Site& site : attribution.sites) {
    inclusive[key_of(site)] += static_cast<double>(site.costs[cost]);
    if (site.inlined_calls > 0) inlined.insert(key_of(site));
  }
  for (const Call& call : attribution.calls) {
    if (call.costs == Costs{} || call.caller == call.callee) {
      recursive.insert(call.callee);
      continue;
    }
    incoming[call.callee].push_back(&call);
    inclusive[call.caller] += static_cast<double>(call.costs[cost]);
  }
  Callers callers;
  for (const auto& [callee, calls] : incoming) {
    // If no call has any of this cost, the instructions are the best guide.
    const bool has_cost = std::ranges::any_of(calls, [&](auto* c) { return c->costs[cost] > 0; });
    std::vector<Caller> list;
    double unexplained = inclusive[callee];
    for (const Call* call : calls) {
      const auto weight = static_cast<double>(call->costs[has_cost ? cost : Cost::ir]);
      // For an inlined function only the number of calls is an estimate, and not their cost.
      const bool is_estimate =
          has_cost ? call->is_estimate && !inlined.contains(callee) : calls.size() > 1;
      if (weight > 0) list.push_back({call->caller, weight, is_estimate});
      unexplained -= weight;
    }
    // A small remainder comes from calls that were too cheap to store, or from rounding.
    if (has_cost && !recursive.contains(callee) && unexplained > inclusive[callee] / 10)
      list.push_back({std::nullopt, unexplained, attribution.calls_cutoff > 0});
    std::ranges::stable_sort(list, std::greater(), &Caller::weight);
    if (!list.empty()) callers[callee] = std::move(list);
  }
  return callers;
}

// Adds one side's costs to the tree. It follows each function's cost outward through its callers,
// so the stacks add up exactly, whatever the call graph lacks.
class StackBuilder {
 public:
  StackBuilder(StackTree& root, FrameCost FlameFrame::*side, const SitesByKey& sites,
               const Callers& callers, std::uint64_t total)
      : root_(root),
        side_(side),
        sites_(sites),
        callers_(callers),
        left_(total),
        smallest_split_(total / 5000) {}

  void add(SiteKey key, std::uint64_t amount, bool is_estimate) {
    amount = std::min(amount, left_);
    left_ -= amount;
    if (amount > 0) climb(key, amount, is_estimate ? 1 : 0);
  }

  void add_the_rest() {
    if (left_ == 0) return;
    (root_.frame.*side_).total += left_;
    root_.children[std::string(everything_else)].frame.*side_ = {left_, left_};
  }

 private:
  static constexpr std::size_t max_depth = 200;

  // `estimated` is the number of innermost frames on the stack whose cost is an estimate.
  void climb(SiteKey key, std::uint64_t amount, std::size_t estimated) {
    stack_.push_back(key);
    std::vector<Caller> options;
    if (const auto found = callers_.find(key);
        found != callers_.end() && stack_.size() < max_depth) {
      std::ranges::copy_if(found->second, std::back_inserter(options), [&](const Caller& caller) {
        return !caller.key || std::ranges::count(stack_, *caller.key) == 0;
      });
    }
    if (options.empty()) options.emplace_back();
    // What each call of this function cost is known, but not how that divides among its callees.
    if (options.size() > 1) estimated = std::max(estimated, stack_.size() - 1);
    double weight = 0;
    for (const Caller& option : options) weight += option.weight;
    std::uint64_t rest = amount;
    // The heaviest caller comes last, and takes the shares that are too small to see. That bounds
    // the number of stacks, which could otherwise grow exponentially.
    for (std::size_t i = options.size(); i-- > 0;) {
      const Caller& option = options[i];
      const std::uint64_t share =
          i == 0 ? rest
                 : std::min(rest, static_cast<std::uint64_t>(std::round(
                                      static_cast<double>(amount) * option.weight / weight)));
      if (share == 0 || (i > 0 && share <= smallest_split_)) continue;
      rest -= share;
      const std::size_t unsure = option.is_estimate ? stack_.size() : estimated;
      if (option.key) {
        climb(*option.key, share, unsure);
      } else {
        record(share, unsure);
      }
    }
    stack_.pop_back();
  }

  void record(std::uint64_t amount, std::size_t estimated) {
    StackTree* node = &root_;
    (node->frame.*side_).total += amount;
    for (std::size_t i = stack_.size(); i-- > 0;) {
      // A caller with hardly any cost of its own may have been stored without its name.
      const auto site = sites_.find(stack_[i]);
      if (site == sites_.end()) continue;
      const std::string& name = site->second->function;
      node = &node->children[name.empty() ? "???" : name];
      (node->frame.*side_).total += amount;
      node->frame.is_estimate |= i < estimated;
    }
    (node->frame.*side_).own += amount;
  }

  StackTree& root_;
  FrameCost FlameFrame::*side_;
  const SitesByKey& sites_;
  const Callers& callers_;
  std::uint64_t left_;
  std::uint64_t smallest_split_;
  std::vector<SiteKey> stack_;  // the innermost frame first
};

// A baseline leaves out small costs. Taking those for zero would show growth that never happened,
// so each is assumed to be as close to the current cost as the cut-off allows.
void add_baseline_costs(StackBuilder& builder, Cost cost, const Attribution& before,
                        const Attribution& now) {
  std::set<SiteKey> known;
  for (const Site& site : before.sites) {
    if (site.costs[cost] > 0) known.insert(key_of(site));
    builder.add(key_of(site), site.costs[cost], false);
  }
  for (const Site& site : now.sites) {
    const auto ir = cost == Cost::ir ? small_ir(before, site) : std::nullopt;
    if (ir && known.insert(key_of(site)).second) builder.add(key_of(site), *ir, false);
  }
  for (const Site& site : now.sites) {
    if (!known.contains(key_of(site)))
      builder.add(key_of(site), std::min(site.costs[cost], before.cutoff[cost]), true);
  }
}

void flatten(const StackTree& node, const std::string& function, int depth,
             std::vector<FlameFrame>& frames) {
  frames.push_back(node.frame);
  frames.back().depth = depth;
  frames.back().function = clean_line(function);
  for (const auto& [name, child] : node.children) flatten(child, name, depth + 1, frames);
}

}  // namespace

const TestResult* compared_baseline(const TestVerdict& test) {
  const auto has_baseline = [](const MetricComparison& one) { return one.baseline.has_value(); };
  return std::ranges::any_of(test.comparisons, has_baseline) ? test.baseline : nullptr;
}

std::optional<FlameGraph> flame_graph(Cost cost, const TestResult& test,
                                      const TestResult* baseline) {
  const auto total = count_of(metric_of(cost), test.counters);
  const auto total_before =
      baseline != nullptr ? count_of(metric_of(cost), baseline->counters) : std::nullopt;
  const std::uint64_t old_total = total_before.value_or(0);
  if (!total || (*total == 0 && old_total == 0)) return std::nullopt;

  const Attribution none;
  const Attribution& now = test.attribution;
  const Attribution& before = total_before ? baseline->attribution : none;
  FlameGraph graph{.cost = cost,
                   .is_differential = total_before.has_value(),
                   .is_flat = total_before && before.calls.empty() && !now.calls.empty()};
  SitesByKey sites;
  for (const Attribution* side : {&now, &before}) {
    for (const Site& site : side->sites) sites.emplace(key_of(site), &site);
  }
  Callers callers = graph.is_flat ? Callers{} : callers_in(now, cost);

  StackTree root;
  StackBuilder current(root, &FlameFrame::now, sites, callers, *total);
  for (const Site& site : now.sites) current.add(key_of(site), site.costs[cost], false);
  current.add_the_rest();
  if (total_before) {
    Callers old_callers = callers_in(before, cost);
    // A function whose callers were too cheap to store is assumed to have had today's callers.
    if (before.calls_cutoff > 0) {
      for (auto& [callee, list] : callers) {
        for (Caller& caller : list) caller.is_estimate = true;
      }
      old_callers.merge(callers);
    }
    StackBuilder old(root, &FlameFrame::before, sites, old_callers, old_total);
    add_baseline_costs(old, cost, before, now);
    old.add_the_rest();
  }
  flatten(root, "all", 0, graph.frames);
  return graph;
}

FlameGraph widest_frames(FlameGraph graph, std::size_t count) {
  auto& frames = graph.frames;
  if (frames.size() <= count) return graph;
  const auto width = [](const FlameFrame& frame) {
    return static_cast<double>(std::max(frame.now.total, frame.before.total));
  };
  const auto change = [&](const FlameFrame& frame) {
    const auto [low, high] = std::minmax(frame.now.own, frame.before.own);
    return graph.is_differential ? static_cast<double>(high - low) : 0;
  };
  double all_changes = 1;
  for (const FlameFrame& frame : frames) all_changes += change(frame);

  // A frame weighs at least as much as any above it, so that what stays is still a tree.
  std::vector<double> weights(frames.size());
  std::vector<std::size_t> ancestors;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    ancestors.resize(static_cast<std::size_t>(frames[i].depth));
    ancestors.push_back(i);
    const double weight =
        std::max(width(frames[i]) / width(frames[0]), change(frames[i]) / all_changes);
    for (const std::size_t at : ancestors) weights[at] = std::max(weights[at], weight);
  }
  std::vector<std::size_t> order(frames.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return weights[i]; });
  order.resize(count);
  std::ranges::sort(order);
  std::vector<FlameFrame> kept;
  kept.reserve(count);
  for (const std::size_t i : order) kept.push_back(std::move(frames[i]));
  frames = std::move(kept);
  return graph;
}

std::vector<std::string> flame_notes(const FlameGraph& graph) {
  std::vector<std::string> notes;
  if (!graph.is_differential) {
    notes.emplace_back("There is no baseline for this cost, so the graph shows no change.");
  }
  if (graph.is_flat) {
    notes.emplace_back(
        "The baseline has no call graph, so this graph is flat. A newly accepted baseline has "
        "one.");
  }
  if (std::ranges::any_of(graph.frames, &FlameFrame::is_estimate)) {
    notes.emplace_back(
        "Some costs are estimates. Calls are recorded and not stacks, so what a function calls is "
        "shared among its callers in proportion; and a baseline leaves out small costs.");
  }
  return notes;
}

}  // namespace grindgate
