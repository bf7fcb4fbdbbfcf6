#include <algorithm>

#include "profile/calls.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::size_t most_functions = 40;  // by their own cost, and as many by inclusive cost
constexpr std::size_t most_neighbours = 8;

// All the clones, instances and recursion levels of one function.
struct Folded {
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
  if (function == nullptr || *function->object != "???" || function->places.empty())
    return function;
  const auto& [last, tally] = *function->places.rbegin();
  const bool only_jumps = function->self[0] <= 2 * tally.calls;
  return last.callee != nullptr && only_jumps ? last.callee : function;
}

void fold_in(const CalledFunction& function, const std::vector<Folded*>& homes, CodeIndex& index) {
  Folded& home = *homes[function.index];
  FunctionDetail& detail = home.detail;
  // The inclusive cost of a deeper level of recursion is part of the first level's.
  const bool is_nested = contains(*function.name, "'");
  std::uint64_t inclusive = 0;
  for (const auto& [place, tally] : function.places) {
    const CalledFunction* called = behind_stub(place.callee);
    Folded* callee = called == nullptr ? nullptr : homes[called->index];
    if (called == nullptr) {
      detail.self_ir += tally.effort[0];
      detail.d1_misses += tally.effort[1];
      detail.ll_misses += tally.effort[2];
      if (place.file == function.file && place.line > 0 &&
          (detail.line == 0 || place.line < detail.line)) {
        detail.file = index.shown_path(*function.file);
        detail.line = place.line;
      }
    }
    if (callee != &home || contains(*called->name, "'")) inclusive += tally.effort[0];
    if (callee == nullptr) continue;
    callee->detail.calls += tally.calls;
    if (callee == &home) continue;
    const std::uint64_t ir = contains(*called->name, "'") ? 0 : tally.effort[0];
    add_call(home.callees, callee->detail.function, tally.calls, ir);
    add_call(callee->callers, detail.function, tally.calls, ir);
  }
  if (!is_nested) detail.inclusive_ir += inclusive;
}

}  // namespace

std::vector<FunctionDetail> function_details(const CallProfile& profile, const std::string& program,
                                             CodeIndex& index) {
  const SiteTotals namer(program);
  std::map<std::pair<std::string, std::string>, Folded> folded;
  std::vector<Folded*> homes;
  for (const CalledFunction& function : profile.functions) {
    FunctionDetail detail{namer.object_of(*function.object), index.name_of(*function.name)};
    const bool shown =
        origin_of_object(*function.object) != Origin::probe && behind_stub(&function) == &function;
    homes.push_back(
        shown ? &folded.try_emplace({detail.object, detail.function}, Folded{detail}).first->second
              : nullptr);
  }
  for (const CalledFunction& function : profile.functions) {
    if (homes[function.index] != nullptr) fold_in(function, homes, index);
  }

  const std::uint64_t total = counters_of(profile)[Counter::Ir];
  std::vector<Folded*> order;
  for (auto& [key, function] : folded) {
    FunctionDetail& detail = function.detail;
    detail.inclusive_ir = std::min(std::max(detail.inclusive_ir, detail.self_ir), total);
    if (detail.self_ir > 0) order.push_back(&function);
  }
  const auto by = [](auto member) {
    return [member](const Folded* function) { return function->detail.*member; };
  };
  std::ranges::stable_sort(order, std::greater(), by(&FunctionDetail::inclusive_ir));
  if (order.size() > 2 * most_functions) {
    std::ranges::stable_sort(order.begin() + most_functions, order.end(), std::greater(),
                             by(&FunctionDetail::self_ir));
    order.resize(2 * most_functions);
  }
  std::ranges::stable_sort(order, std::greater(), by(&FunctionDetail::self_ir));
  std::vector<FunctionDetail> details;
  for (Folded* function : order) {
    details.push_back(std::move(function->detail));
    details.back().callers = costliest(function->callers);
    details.back().callees = costliest(function->callees);
  }
  return details;
}

}  // namespace grindgate
