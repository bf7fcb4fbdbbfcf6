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

// What is stored. Callgrind's nine events come first.
enum class Counter {
  Ir,
  Dr,
  Dw,
  I1mr,
  D1mr,
  D1mw,
  ILmr,
  DLmr,
  DLmw,
  peak_heap,
  allocations,
  allocated_bytes,
  leaked_bytes,
};
inline constexpr std::array<std::string_view, 13> counter_names = {
    "Ir",          "Dr",   "Dw",   "I1mr",      "D1mr",        "D1mw",
    "ILmr",        "DLmr", "DLmw", "peak_heap", "allocations", "allocated_bytes",
    "leaked_bytes"};

// An absent counter was not measured; it is not zero.
using Counters = std::map<Counter, std::uint64_t>;

// What is traced to functions. Each is also the metric of the same name.
enum class Cost { ir, d1_misses, ll_misses, peak_heap, allocations, allocated_bytes, leaked_bytes };
inline constexpr std::array<std::string_view, 7> cost_names = {
    "ir", "d1_misses", "ll_misses", "peak_heap", "allocations", "allocated_bytes", "leaked_bytes"};

enum class Unit { count, bytes, rate };

// What is budgeted: a sum of counters or, for a rate, one sum over another.
struct Metric {
  std::string_view key;    // as in the config
  std::string_view label;  // as in reports
  Unit unit;
  Tool tool;
  Cost cost;  // the cost whose sites explain a change in it
  std::vector<Counter> counted;
  std::vector<Counter> per;  // empty unless it is a rate
};

// Every metric, in the order that reports show them.
std::span<const Metric> metrics();
// Null for an unknown key.
const Metric* find_metric(std::string_view key);
const Metric& metric_of(Cost cost);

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
