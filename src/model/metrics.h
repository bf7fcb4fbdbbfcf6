#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace grindgate {

enum class Tool { callgrind, massif };
inline constexpr std::array<std::string_view, 2> tool_names = {"callgrind", "massif"};

// The costs that are attributed to functions, but for the last two, which have no sites. Each is
// also the metric of the same name. A stored call graph lists its costs in this order.
#define GRINDGATE_COSTS(ROW) \
  ROW(ir)                    \
  ROW(d1_misses)             \
  ROW(ll_misses)             \
  ROW(syscalls)              \
  ROW(branch_misses)         \
  ROW(peak_heap)             \
  ROW(allocations)           \
  ROW(allocated_bytes)       \
  ROW(leaked_bytes)          \
  ROW(untracked_bytes)       \
  ROW(peak_stack)

// The counters that are stored for each test, with the fields of CounterInfo. Callgrind's events
// come first, under callgrind's own names.
// clang-format off
#define GRINDGATE_COUNTERS(ROW)                                \
  ROW(Ir,              callgrind, Cost::ir,              sum)  \
  ROW(Dr,              callgrind, std::nullopt,          sum)  \
  ROW(Dw,              callgrind, std::nullopt,          sum)  \
  ROW(I1mr,            callgrind, std::nullopt,          sum)  \
  ROW(D1mr,            callgrind, Cost::d1_misses,       sum)  \
  ROW(D1mw,            callgrind, Cost::d1_misses,       sum)  \
  ROW(ILmr,            callgrind, Cost::ll_misses,       sum)  \
  ROW(DLmr,            callgrind, Cost::ll_misses,       sum)  \
  ROW(DLmw,            callgrind, Cost::ll_misses,       sum)  \
  ROW(sysCount,        callgrind, Cost::syscalls,        sum)  \
  ROW(Bcm,             callgrind, Cost::branch_misses,   sum)  \
  ROW(Bim,             callgrind, Cost::branch_misses,   sum)  \
  ROW(peak_stack,      callgrind, std::nullopt,          max)  \
  ROW(peak_heap,       massif,    Cost::peak_heap,       max)  \
  ROW(allocations,     massif,    Cost::allocations,     sum)  \
  ROW(allocated_bytes, massif,    Cost::allocated_bytes, sum)  \
  ROW(leaked_bytes,    massif,    Cost::leaked_bytes,    sum)  \
  ROW(untracked_bytes, massif,    Cost::untracked_bytes, max)
// clang-format on

#define GRINDGATE_ENUMERATOR(name, ...) name,
#define GRINDGATE_NAME(name, ...) std::string_view(#name),
#define GRINDGATE_COUNTER_INFO(name, tool, cost, total) \
  CounterInfo{Counter::name, #name, Tool::tool, cost, Total::total},

enum class Cost { GRINDGATE_COSTS(GRINDGATE_ENUMERATOR) };
inline constexpr std::array cost_names = {GRINDGATE_COSTS(GRINDGATE_NAME)};

enum class Counter { GRINDGATE_COUNTERS(GRINDGATE_ENUMERATOR) };
inline constexpr std::array counter_names = {GRINDGATE_COUNTERS(GRINDGATE_NAME)};

// How the counts of several tests combine into one.
enum class Total { sum, max };

struct CounterInfo {
  Counter counter;
  std::string_view name;     // as in stored results
  Tool tool;                 // the tool that measures it
  std::optional<Cost> cost;  // the cost that it adds to in a function's site
  Total total;
};
// In the order of Counter.
inline constexpr std::array counter_table = {GRINDGATE_COUNTERS(GRINDGATE_COUNTER_INFO)};

#undef GRINDGATE_COUNTER_INFO
#undef GRINDGATE_NAME
#undef GRINDGATE_ENUMERATOR
#undef GRINDGATE_COUNTERS
#undef GRINDGATE_COSTS

constexpr const CounterInfo& info_of(Counter counter) {
  return counter_table[static_cast<std::size_t>(counter)];
}

// An absent counter was not measured; it is not zero.
using Counters = std::map<Counter, std::uint64_t>;

enum class Unit { count, bytes, rate };

// A figure that can have a budget: a sum of counters or, for a rate, one sum divided by another.
struct Metric {
  std::string_view key;    // as in the config
  std::string_view label;  // as in reports
  Unit unit;
  Tool tool;
  Cost cost;  // the cost whose sites explain a change in it
  std::vector<Counter> counted;
  std::vector<Counter> per;  // empty unless it is a rate
  // Unless this is empty, the metric is the sum of these costs, each times its weight.
  std::map<Cost, std::uint64_t> weights;
};

// Every metric, in the order that reports show them.
std::span<const Metric> metrics();
// Null for an unknown key.
const Metric* find_metric(std::string_view key);
const Metric& metric_of(Cost cost);
// Whether it is the instructions or the peak heap, which reports mention even without a rule.
bool is_main(const Metric& metric);
// The cost whose sites explain the metric's change, or its whole value if `before` is empty. For a
// weighted sum, that is the term which contributes most.
Cost cost_behind(const Metric& metric, const Counters& now, const Counters& before);

// The sum of the metric's `counted`: for a rate, its misses. Absent if one was not measured.
std::optional<std::uint64_t> count_of(const Metric& metric, const Counters& counters);
// The metric's value; a rate is in percent. Absent if it was not measured, or is 0/0.
std::optional<double> value_of(const Metric& metric, const Counters& counters);
// "1,234,567", "12.5 KiB" or "3.25%".
std::string format_value(Unit unit, double value);

// The name of an enumerator in its table of names, and the reverse.
template <typename Enum, std::size_t N>
std::string_view name_in(const std::array<std::string_view, N>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

template <typename Enum, std::size_t N>
std::optional<Enum> named_in(const std::array<std::string_view, N>& names, std::string_view name) {
  for (std::size_t i = 0; i < N; ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace grindgate
