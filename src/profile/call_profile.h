#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "model/metrics.h"

namespace grindgate {

// Callgrind's counters and costs come first in their tables, so these arrays can be short. That
// matters, because a profile holds a CallCost for every instruction that ran.
inline constexpr std::size_t callgrind_event_count =
    std::ranges::count(counter_table, Tool::callgrind, &CounterInfo::tool);
inline constexpr std::size_t callgrind_cost_count = [] {
  std::size_t count = 0;
  for (const CounterInfo& info : counter_table) {
    if (info.tool == Tool::callgrind && info.cost)
      count = std::max(count, static_cast<std::size_t>(*info.cost) + 1);
  }
  return count;
}();
static_assert(std::ranges::is_sorted(counter_table, {}, &CounterInfo::tool));

// A count for each of callgrind's events, indexed by Counter.
using EventCounts = std::array<std::uint64_t, callgrind_event_count>;
// An amount of each cost that callgrind measures, indexed by Cost.
using CallCost = std::array<std::uint64_t, callgrind_cost_count>;

inline std::uint64_t amount_of(const CallCost& costs, Cost cost) {
  return costs[static_cast<std::size_t>(cost)];
}

struct CalledFunction;

// An instruction or a source line of a function. With a callee it stands for the calls made from
// there, and without one for the function's own work there.
struct CodePosition {
  std::uint64_t address = 0;  // in its object; 0 without --dump-instr
  const std::string* file = nullptr;
  int line = 0;
  const CalledFunction* callee = nullptr;

  auto operator<=>(const CodePosition&) const = default;  // NOLINT(modernize-use-nullptr)
};

// What was counted at one CodePosition.
struct PositionTotals {
  CallCost cost{};          // inclusive for a call
  std::uint64_t calls = 0;  // 0 for a call that was under way when counting began
};

// The strings belong to the CallProfile, so equal names have equal pointers.
struct CalledFunction {
  std::size_t index = 0;  // in CallProfile::functions
  const std::string* object = nullptr;
  const std::string* name = nullptr;
  const std::string* file = nullptr;
  EventCounts self{};
  std::vector<std::pair<CodePosition, PositionTotals>> positions;  // sorted
};

// A call graph with costs: the sum of any number of callgrind files. Its size depends on how much
// code ran, and not on the size of the files.
class CallProfile {
 public:
  CallProfile() = default;
  CallProfile(const CallProfile&) = delete;
  CallProfile& operator=(const CallProfile&) = delete;

  // The profile's one copy of a name.
  const std::string* intern(std::string_view name);
  // Finds a function by its interned object and name, and adds it if it is new.
  CalledFunction* function_in(const std::string* object, const std::string* name);

  std::deque<CalledFunction> functions;
  std::vector<Counter> events;  // those that the files have
  // The files' cmd, pid and creator, and the caches I1, D1 and LL as "size,ways,line".
  std::map<std::string, std::string> headers;

 private:
  std::unordered_set<std::string> names_;
  std::unordered_multimap<const std::string*, CalledFunction*> by_name_;
};

}  // namespace grindgate
