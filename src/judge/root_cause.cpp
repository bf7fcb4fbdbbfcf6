#include "judge/root_cause.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "util/glob.h"

namespace grindgate {
namespace {

// A function's change is not split if one explanation covers nearly all of it.
constexpr double least_share = 0.1;
constexpr double most_share = 0.75;
// A function that runs at most this many instructions a call only accesses what it is told to.
constexpr double accessor_instructions = 20;

double real(std::uint64_t count) { return static_cast<double>(count); }

double cost_of_call(const Call* call, Cost cost) {
  return call != nullptr ? real(call->costs[cost]) : 0;
}

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// Every function once, callees before their callers except where they form a cycle.
std::vector<std::size_t> callees_first(const GraphDiff& graph) {
  std::vector<double> entered(graph.functions.size());
  const auto size_of = [&](std::size_t index) {
    const CallChange& call = graph.calls[index];
    return std::max(cost_of_call(call.before, Cost::ir), cost_of_call(call.after, Cost::ir));
  };
  for (std::size_t i = 0; i < graph.calls.size(); ++i) entered[graph.calls[i].callee] += size_of(i);
  // Starting where no cost enters, and taking the costliest calls first, cuts each cycle at its
  // recursive call.
  std::vector<std::size_t> roots(graph.functions.size());
  std::iota(roots.begin(), roots.end(), 0);
  std::ranges::stable_sort(roots, std::greater(), [&](std::size_t index) {
    return entered[index] == 0 ? HUGE_VAL : entered[index];
  });
  std::vector<std::size_t> order;
  std::vector<bool> seen(graph.functions.size());
  std::vector<std::pair<std::size_t, std::vector<std::size_t>>> path;
  const auto enter = [&](std::size_t index) {
    if (seen[index]) return;
    seen[index] = true;
    std::vector<std::size_t> calls = graph.functions[index].callees;
    std::ranges::stable_sort(calls, {}, size_of);
    path.emplace_back(index, std::move(calls));
  };
  for (const std::size_t root : roots) {
    for (enter(root); !path.empty();) {
      auto& [index, calls] = path.back();
      if (calls.empty()) {
        order.push_back(index);
        path.pop_back();
        continue;
      }
      const std::size_t callee = graph.calls[calls.back()].callee;
      calls.pop_back();
      enter(callee);
    }
  }
  return order;
}

class RootCauseFinder {
 public:
  explicit RootCauseFinder(GraphDiff& graph)
      : graph_(graph), done_(graph.functions.size()), below_edit_(graph.functions.size()) {}

  void find() {
    const auto order = callees_first(graph_);
    mark_below_edits(order);
    for (const std::size_t index : order) {
      done_[index] = true;
      FunctionChange& function = graph_.functions[index];
      if (function.change != 0) move_for_call_counts(function);
      if (function.change == 0 || function.is_edited) continue;
      if (is_accessor(function)) {
        move_with_cost(function, [](const CallChange&) { return true; });
      } else {
        move_with_cost(function, [&](const CallChange& call) { return below_edit_[call.caller]; });
      }
    }
  }

 private:
  // How often one caller called a function in each run.
  struct Counts {
    double before = 0;
    double after = 0;
  };

  // Marks the functions that were edited or that an edited one leads to. A test leads to
  // everything, so its edits count only if there are no others.
  void mark_below_edits(const std::vector<std::size_t>& order) {
    const auto is_edited_outside_tests = [](const FunctionChange& function) {
      return function.is_edited && !is_test_code(*function.site());
    };
    const bool only_tests = std::ranges::none_of(graph_.functions, is_edited_outside_tests);
    for (std::size_t i = order.size(); i-- > 0;) {
      const FunctionChange& function = graph_.functions[order[i]];
      if (only_tests ? function.is_edited : is_edited_outside_tests(function))
        below_edit_[order[i]] = true;
      if (!below_edit_[order[i]]) continue;
      for (const std::size_t call : function.callees) below_edit_[graph_.calls[call].callee] = true;
    }
  }

  bool is_recursive(const CallChange& call) const { return done_[call.caller]; }

  // A caller spends at least one instruction of its own on each call, so this bounds how many more
  // calls it can have made.
  double most_new_calls(const CallChange& call) const {
    const FunctionChange& caller = graph_.functions[call.caller];
    const double count = real(call.after->count);
    if (caller.after.ir.value_or(0) == 0) return count;
    return std::clamp(real(*caller.after.ir) - real(caller.before.ir.value_or(0)), 0.0, count);
  }

  // The baseline may lack some calls, or all of them. Then the change in the function's own count
  // is shared among those callers that can have caused it.
  void estimate_missing(const FunctionChange& function, const std::vector<std::size_t>& missing,
                        std::vector<Counts>& counts) {
    const Site* site = function.after.site;
    const bool has_inlined = site == nullptr || site->inlined_calls > 0;
    const auto before =
        graph_.has_calls_before || !has_inlined ? function.before.calls : std::nullopt;
    const double after = real(function.after.calls.value_or(0));
    double more = 0;
    if (before && after > 0) {
      more = after - real(*before);
      for (const Counts& known : counts) more -= known.after - known.before;
    } else if (function.after.ir.value_or(0) > 0) {
      const double ir_before = real(function.before.ir.value_or(graph_.ir_bound_before));
      more = after * std::max(0.0, 1 - ir_before / real(*function.after.ir));
    }
    std::vector<double> weights;
    for (const std::size_t i : missing) {
      const double most = more > 0 ? most_new_calls(graph_.calls[function.callers[i]]) : 0;
      weights.push_back(most + (before ? counts[i].after / 1000 : 0));
    }
    const double total = sum_of(weights);
    if (!before) more = std::min(more, total);
    for (std::size_t n = 0; n < missing.size() && total > 0; ++n) {
      Counts& its = counts[missing[n]];
      its.before = std::max(0.0, its.after - more * weights[n] / total);
    }
    if (before && !has_inlined && function.callers.size() == 1)
      graph_.calls[function.callers[0]].count_before = before;
  }

  // For each of the function's callers. Both counts are zero where they are unknown.
  std::vector<Counts> counts_of(const FunctionChange& function) {
    std::vector<Counts> counts;
    std::vector<std::size_t> missing;
    for (const std::size_t index : function.callers) {
      CallChange& call = graph_.calls[index];
      Counts& its = counts.emplace_back();
      if (call.after == nullptr && !graph_.all_calls_after && function.after.ran) continue;
      // Massif counts no calls, but it still shows which ones came or went.
      const bool is_counted = function.after.calls || function.before.calls;
      const auto count = [&](const Call* one) {
        return one == nullptr ? 0 : is_counted ? real(one->count) : 1;
      };
      its = {count(call.before), count(call.after)};
      if (call.before != nullptr) {
        if (!call.before->is_estimate && is_counted) call.count_before = call.before->count;
      } else if (graph_.all_calls_before || function.before.is_known_absent() ||
                 graph_.functions[call.caller].before.is_known_absent()) {
        call.count_before = 0;
      } else {
        its.before = its.after;
        missing.push_back(counts.size() - 1);
      }
    }
    if (!missing.empty()) estimate_missing(function, missing, counts);
    return counts;
  }

  // The function's inclusive cost for each caller, in the run in which it cost more.
  std::vector<double> larger_costs(const FunctionChange& function,
                                   const std::vector<Counts>& counts) const {
    const bool rose = function.change > 0;
    std::vector<double> costs;
    std::vector<double> calls;
    double smaller = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const CallChange& call = graph_.calls[function.callers[i]];
      calls.push_back(is_recursive(call) ? 0 : rose ? counts[i].after : counts[i].before);
      costs.push_back(calls[i] > 0 ? cost_of_call(rose ? call.after : call.before, graph_.cost)
                                   : 0);
      smaller += cost_of_call(rose ? call.before : call.after, graph_.cost);
    }
    const double change = std::abs(static_cast<double>(function.change));
    const double all_calls = sum_of(calls);
    if (sum_of(costs) >= most_share * change || all_calls == 0) return costs;
    // The costs are missing, as when a tail call hides a caller from massif.
    const double own = real((rose ? function.after : function.before).cost.value_or(0));
    for (std::size_t i = 0; i < costs.size(); ++i)
      costs[i] = std::max(own, smaller + change) * calls[i] / all_calls;
    return costs;
  }

  // Moves the part of a change that comes from being called more, or less, often.
  void move_for_call_counts(FunctionChange& function) {
    const std::vector<Counts> counts = counts_of(function);
    const std::vector<double> costs = larger_costs(function, counts);
    const bool rose = function.change > 0;
    std::vector<double> weights(counts.size());
    double explained = 0;
    double calls = 0;
    double lost_calls = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      CallChange& call = graph_.calls[function.callers[i]];
      if (is_recursive(call)) continue;
      const double larger = rose ? counts[i].after : counts[i].before;
      const double smaller = rose ? counts[i].before : counts[i].after;
      calls += larger;
      lost_calls += std::max(0.0, smaller - larger);
      // An edited function is a better suspect than a caller to which no edit leads.
      const bool may_move = !function.is_edited || below_edit_[call.caller] ||
                            graph_.functions[call.caller].is_edited;
      if (larger > smaller && may_move) explained += weights[i] = costs[i] * (1 - smaller / larger);
      const bool is_new = rose ? call.count_before == 0U : call.after == nullptr;
      call.kind = is_new ? PathStep::Kind::new_call : PathStep::Kind::more_calls;
    }
    if (explained <= 0) return;
    // Calls that only moved from one caller to another explain nothing.
    const double cost = sum_of(costs);
    explained -= lost_calls * cost / calls;
    const double change = std::abs(static_cast<double>(function.change));
    double share = explained / change;
    // The count and the cost of a call multiply, so each gets its share of the logarithm.
    if (explained > 0 && explained < change && change < cost)
      share = std::log1p(-explained / cost) / std::log1p(-change / cost);
    move(function, weights, share);
  }

  // Whether the order of its accesses, and so its misses, are its caller's doing.
  bool is_accessor(const FunctionChange& function) const {
    const Site* site = function.after.site;
    if (site == nullptr || (graph_.cost != Cost::d1_misses && graph_.cost != Cost::ll_misses))
      return false;
    double ir = 0;
    for (const std::size_t call : function.callers)
      ir += cost_of_call(graph_.calls[call].after, Cost::ir);
    return ir <= accessor_instructions * real(function.after.calls.value_or(0)) &&
           (site->inlined_calls > 0 || function.before.ir == function.after.ir);
  }

  // Moves a change to the accepted callers, as far as it arose in their calls.
  void move_with_cost(FunctionChange& function, const auto& accept) {
    std::vector<double> weights;
    double total = 0;
    for (const std::size_t index : function.callers) {
      const CallChange& call = graph_.calls[index];
      const double after = cost_of_call(call.after, graph_.cost);
      const double rise = after - cost_of_call(call.before, graph_.cost);
      // Without the baseline's figure, a fall is taken to be where the cost is.
      const double along = call.before == nullptr ? after : function.change > 0 ? rise : -rise;
      const double weight = is_recursive(call) ? 0 : std::max(along, 0.0);
      total += weight;
      weights.push_back(accept(call) ? weight : 0);
    }
    if (total > 0) move(function, weights, sum_of(weights) / total, PathStep::Kind::spent_in);
  }

  void move(FunctionChange& function, const std::vector<double>& weights, double share,
            std::optional<PathStep::Kind> kind = std::nullopt) {
    const double total = sum_of(weights);
    if (share < least_share || total <= 0) return;
    const double amount = static_cast<double>(function.change) * (share >= most_share ? 1 : share);
    double weight_so_far = 0;
    std::int64_t moved_so_far = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weight_so_far += weights[i];
      const std::int64_t part = std::llround(amount * (weight_so_far / total)) - moved_so_far;
      CallChange& call = graph_.calls[function.callers[i]];
      if (kind && std::abs(part) > std::abs(call.moved)) call.kind = *kind;
      call.moved += part;
      graph_.functions[call.caller].change += part;
      moved_so_far += part;
    }
    function.change -= moved_so_far;
  }

  GraphDiff& graph_;
  std::vector<bool> done_;  // by function, as is the next
  std::vector<bool> below_edit_;
};

}  // namespace

void find_root_causes(GraphDiff& graph) {
  if (std::ranges::count(graph.functions, 0, &FunctionChange::change) < std::ssize(graph.functions))
    RootCauseFinder(graph).find();
}

bool is_test_code(const Site& site) {
  const std::vector<std::string> functions = {"*::TestBody", "(test body)", "*::test_method"};
  const std::vector<std::string> files = {"*/test/*",  "*/tests/*",    "*/test_*", "*_test.*",
                                          "*_tests.*", "*_unittest.*", "*/test.*", "*/tests.*"};
  // The directories above the repository say nothing about a file.
  return glob_match_any(functions, site.function) ||
         (!site.file.starts_with('/') && glob_match_any(files, '/' + site.file));
}

}  // namespace grindgate
