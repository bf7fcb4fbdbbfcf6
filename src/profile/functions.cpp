#include <algorithm>

#include "profile/calls.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::size_t most_functions = 40;  // by their own cost, and as many by inclusive cost
constexpr std::size_t most_neighbours = 8;

// All the clones, instances and recursion levels of one function.
struct FunctionGroup {
  FunctionDetail detail;
  std::map<std::string, CallDetail> callers;
  std::map<std::string, CallDetail> callees;
};

void add_call(std::map<std::string, CallDetail>& calls, const std::string& function,
              std::uint64_t count, std::uint64_t ir) {
  CallDetail& call = calls.try_emplace(function, CallDetail{function}).first->second;
  call.calls += count;
  call.ir += ir;
}

std::vector<CallDetail> costliest(const std::map<std::string, CallDetail>& calls) {
  std::vector<CallDetail> list;
  list.reserve(calls.size());
  for (const auto& [name, call] : calls) list.push_back(call);
  std::ranges::stable_sort(list, std::greater(), &CallDetail::ir);
  list.resize(std::min(list.size(), most_neighbours));
  return list;
}

// The function that a PLT stub jumps to, or any other function itself.
const CalledFunction* behind_stub(const CalledFunction* function) {
  if (function == nullptr || *function->object != "???" || function->positions.empty())
    return function;
  const auto& [last, totals] = *function->positions.rbegin();
  const bool only_jumps = function->self[0] <= 2 * totals.calls;
  return last.callee != nullptr && only_jumps ? last.callee : function;
}

// `groups` has each function's group by the function's index, and null for one that is not shown.
void add_to_group(const CalledFunction& function, const std::vector<FunctionGroup*>& groups,
                  CodeIndex& index) {
  FunctionGroup& group = *groups[function.index];
  FunctionDetail& detail = group.detail;
  // Callgrind marks a recursive call with an apostrophe. Its inclusive cost is already part of the
  // outermost call's.
  const bool is_nested = contains(*function.name, "'");
  std::uint64_t inclusive = 0;
  for (const auto& [position, totals] : function.positions) {
    const CalledFunction* called = behind_stub(position.callee);
    FunctionGroup* callee = called == nullptr ? nullptr : groups[called->index];
    if (called == nullptr) {
      detail.self_ir += amount_of(totals.cost, Cost::ir);
      detail.d1_misses += amount_of(totals.cost, Cost::d1_misses);
      detail.ll_misses += amount_of(totals.cost, Cost::ll_misses);
      if (position.file == function.file && position.line > 0 &&
          (detail.line == 0 || position.line < detail.line)) {
        detail.file = index.shown_path(*function.file);
        detail.line = position.line;
      }
    }
    if (callee != &group || contains(*called->name, "'"))
      inclusive += amount_of(totals.cost, Cost::ir);
    if (callee == nullptr) continue;
    callee->detail.calls += totals.calls;
    if (callee == &group) continue;
    const std::uint64_t ir = contains(*called->name, "'") ? 0 : amount_of(totals.cost, Cost::ir);
    add_call(group.callees, callee->detail.function, totals.calls, ir);
    add_call(callee->callers, detail.function, totals.calls, ir);
  }
  if (!is_nested) detail.inclusive_ir += inclusive;
}

}  // namespace

std::vector<FunctionDetail> function_details(const CallProfile& profile, const std::string& program,
                                             CodeIndex& index) {
  const SiteTotals namer(program);
  std::map<std::pair<std::string, std::string>, FunctionGroup> by_name;
  std::vector<FunctionGroup*> groups;
  for (const CalledFunction& function : profile.functions) {
    FunctionDetail detail{namer.object_of(*function.object), index.name_of(*function.name)};
    const bool shown =
        origin_of_object(*function.object) != Origin::probe && behind_stub(&function) == &function;
    groups.push_back(
        shown ? &by_name.try_emplace({detail.object, detail.function}, FunctionGroup{detail})
                     .first->second
              : nullptr);
  }
  for (const CalledFunction& function : profile.functions) {
    if (groups[function.index] != nullptr) add_to_group(function, groups, index);
  }

  const std::uint64_t total = counters_of(profile)[Counter::Ir];
  std::vector<FunctionGroup*> order;
  for (auto& [key, function] : by_name) {
    FunctionDetail& detail = function.detail;
    detail.inclusive_ir = std::min(std::max(detail.inclusive_ir, detail.self_ir), total);
    if (detail.self_ir > 0) order.push_back(&function);
  }
  const auto by = [](auto member) {
    return [member](const FunctionGroup* function) { return function->detail.*member; };
  };
  std::ranges::stable_sort(order, std::greater(), by(&FunctionDetail::inclusive_ir));
  if (order.size() > 2 * most_functions) {
    std::ranges::stable_sort(order.begin() + most_functions, order.end(), std::greater(),
                             by(&FunctionDetail::self_ir));
    order.resize(2 * most_functions);
  }
  std::ranges::stable_sort(order, std::greater(), by(&FunctionDetail::self_ir));
  std::vector<FunctionDetail> details;
  for (FunctionGroup* function : order) {
    details.push_back(std::move(function->detail));
    details.back().callers = costliest(function->callers);
    details.back().callees = costliest(function->callees);
  }
  return details;
}

}  // namespace grindgate
