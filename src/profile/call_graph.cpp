#include "profile/call_graph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "util/text.h"

namespace grindgate {
namespace {

// A library function's work is split among this many lines of the project at most.
constexpr std::size_t most_project_callers = 32;

// Callgrind marks a recursive call with an apostrophe. Its cost is part of the outermost call's.
bool is_recursive(const CalledFunction& function) { return contains(*function.name, "'"); }

// Whether the code of `owner` is part of the same inlined copy as that of `copy`.
bool is_within(const Owner& owner, const Owner& copy) {
  for (const Owner* at = &owner; at != nullptr; at = at->caller) {
    if (at->caller == copy.caller && at->function == copy.function) return true;
  }
  return false;
}

std::uint64_t scaled(std::uint64_t amount, double share) {
  return static_cast<std::uint64_t>(std::round(static_cast<double>(amount) * share));
}

}  // namespace

Costs costs_of(const CallCost& cost) {
  Costs costs;
  std::ranges::copy(cost, costs.values.begin());
  return costs;
}

void CallGraphBuilder::add_function(const CalledFunction& function,
                                    const std::vector<Owner>& owners) {
  Function& its = functions_[function.index];
  its.called = &function;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const auto& [position, totals] = function.positions[i];
    if (its.owner.function.empty() && !owners[i].outermost().is_inlined)
      its.owner = owners[i].outermost();
    if (position.callee == nullptr || totals.calls == 0) continue;
    functions_[position.callee->index].entries.push_back(
        {&function, owners[i], static_cast<double>(totals.calls),
         static_cast<double>(amount_of(totals.cost, Cost::ir)), &totals});
  }
  add_inlined_calls(function, owners);
}

// Nothing counts the calls of an inlined function. But the count of an instruction is how often it
// ran, and control passes between two neighbours at most as often as the rarer one runs. The most
// frequent such step into or out of a copy is taken for its number of calls.
void CallGraphBuilder::add_inlined_calls(const CalledFunction& function,
                                         const std::vector<Owner>& owners) {
  std::vector<Callback> copies;  // in the order of their addresses
  std::map<std::pair<const Owner*, std::string_view>, std::size_t> known;
  const auto each_copy = [&](const Owner& owner, const auto& visit) {
    for (const Owner* at = &owner; at != nullptr && at->is_inlined; at = at->caller) {
      const auto [entry, is_new] = known.try_emplace({at->caller, at->function}, copies.size());
      if (is_new) copies.push_back({*at});
      visit(copies[entry->second]);
    }
  };
  const Owner outside;
  const Owner* previous = &outside;
  std::uint64_t previous_runs = UINT64_MAX;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const auto& [position, totals] = function.positions[i];
    if (position.callee == nullptr || (totals.calls > 0 && !is_recursive(*position.callee))) {
      const Costs costs = costs_of(totals.cost);
      each_copy(owners[i], [&](Callback& copy) { copy.costs += costs; });
    }
    if (position.callee != nullptr) continue;
    const std::uint64_t runs = amount_of(totals.cost, Cost::ir);
    const auto step = [&](const Owner& from, const Owner& to) {
      each_copy(from, [&](Callback& copy) {
        if (!is_within(to, copy.owner))
          copy.count = std::max(copy.count, std::min(runs, previous_runs));
      });
    };
    step(*previous, owners[i]);
    step(owners[i], *previous);
    previous = &owners[i];
    previous_runs = runs;
  }
  for (Callback& copy : copies) {
    if (copy.owner.is_lambda) continue;
    copy.count = std::max<std::uint64_t>(copy.count, 1);
    sites_.site(*function.object, copy.owner).inlined_calls += copy.count;
    if (copy.owner.caller == nullptr) {
      functions_[function.index].callbacks.push_back(copy);
    } else {
      sites_.add_call(*function.object, *copy.owner.caller, *function.object, copy.owner,
                      {.count = copy.count, .is_estimate = true, .costs = copy.costs});
    }
  }
}

const std::vector<CallGraphBuilder::Entry>& CallGraphBuilder::project_callers(
    const CalledFunction& library_function) {
  Function& function = functions_[library_function.index];
  if (function.project_callers) return *function.project_callers;
  // A recursive call finds this empty list.
  std::vector<Entry>& result = function.project_callers.emplace();
  std::vector<Entry> callers;
  double calls = 0;
  double ir = 0;
  const auto add = [&](const Entry& from, double its_calls, double its_ir) {
    auto same = std::ranges::find_if(callers, [&](const Entry& one) {
      return std::tie(one.owner.line, one.owner.function, one.caller->object) ==
             std::tie(from.owner.line, from.owner.function, from.caller->object);
    });
    if (same == callers.end()) same = callers.insert(same, {from.caller, from.owner});
    same->calls += its_calls;
    same->ir += its_ir;
    calls += its_calls;
    ir += its_ir;
  };
  for (const Entry& entry : function.entries) {
    if (!entry.owner.function.empty()) {
      add(entry, entry.calls, entry.ir);
      continue;
    }
    for (const Entry& outer : project_callers(*entry.caller))
      add(outer, outer.calls * entry.calls, outer.ir * entry.ir);
  }
  std::ranges::stable_sort(callers, std::greater(), &Entry::ir);
  callers.resize(std::min(callers.size(), most_project_callers));
  for (Entry& caller : callers) {
    caller.calls = calls > 0 ? caller.calls / calls : 0;
    caller.ir = ir > 0 ? caller.ir / ir : 0;
  }
  return result = std::move(callers);
}

void CallGraphBuilder::add_through_library(const CalledFunction& library_function,
                                           const std::string& object, const Owner& callee,
                                           Call call) {
  double entered = 0;
  for (const Entry& entry : functions_[library_function.index].entries) entered += entry.calls;
  // A PLT stub or a wrapper makes one call for each that it gets, so the split is exact.
  const bool is_one_to_one = entered == static_cast<double>(call.count);
  const auto& callers = project_callers(library_function);
  call.is_estimate |= callers.size() > 1 && !is_one_to_one;
  for (const Entry& caller : callers) {
    Call part = call;
    part.count = scaled(call.count, is_one_to_one ? caller.calls : caller.ir);
    for (std::uint64_t& cost : part.costs.values) cost = scaled(cost, caller.ir);
    if (part.count > 0) sites_.add_call(*caller.caller->object, caller.owner, object, callee, part);
  }
}

void CallGraphBuilder::finish() {
  for (const Function& function : functions_) {
    const CalledFunction& called = *function.called;
    for (const Callback& callback : function.callbacks) {
      add_through_library(called, *called.object, callback.owner,
                          {.count = callback.count, .is_estimate = true, .costs = callback.costs});
    }
    // A lambda is part of the function around it, so running it is no call of that function.
    if (function.owner.function.empty() || function.owner.is_lambda) continue;
    for (const Entry& entry : function.entries) {
      const Call call{.count = entry.totals->calls,
                      .costs = is_recursive(called) ? Costs{} : costs_of(entry.totals->cost)};
      if (entry.owner.function.empty()) {
        add_through_library(*entry.caller, *called.object, function.owner, call);
      } else {
        sites_.add_call(*entry.caller->object, entry.owner, *called.object, function.owner, call);
      }
    }
  }
}

}  // namespace grindgate
