#include "model/metrics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "util/format.h"

namespace grindgate {
namespace {

std::optional<std::uint64_t> sum_of(const std::vector<Counter>& terms, const Counters& counters) {
  std::uint64_t sum = 0;
  for (const Counter term : terms) {
    const auto found = counters.find(term);
    if (found == counters.end()) return std::nullopt;
    sum += found->second;
  }
  return sum;
}

}  // namespace

std::span<const Metric> metrics() {
  using C = Counter;
  constexpr auto callgrind = Tool::callgrind;
  constexpr auto massif = Tool::massif;
  // clang-format off
  static const std::vector<Metric> table = {
    {"ir", "instructions", Unit::count, callgrind, Cost::ir, {C::Ir}, {}},
    {"peak_heap", "peak heap", Unit::bytes, massif, Cost::peak_heap, {C::peak_heap}, {}},
    {"d1_miss_rate", "D1 miss rate", Unit::rate, callgrind, Cost::d1_misses,
     {C::D1mr, C::D1mw}, {C::Dr, C::Dw}},
    {"lld_miss_rate", "LLd miss rate", Unit::rate, callgrind, Cost::ll_misses,
     {C::DLmr, C::DLmw}, {C::Dr, C::Dw}},
    {"ll_miss_rate", "LL miss rate", Unit::rate, callgrind, Cost::ll_misses,
     {C::ILmr, C::DLmr, C::DLmw}, {C::Ir, C::Dr, C::Dw}},
    {"d1_misses", "D1 misses", Unit::count, callgrind, Cost::d1_misses, {C::D1mr, C::D1mw}, {}},
    {"ll_misses", "LL misses", Unit::count, callgrind, Cost::ll_misses,
     {C::ILmr, C::DLmr, C::DLmw}, {}},
    {"allocations", "allocations", Unit::count, massif, Cost::allocations, {C::allocations}, {}},
    {"allocated_bytes", "allocated bytes", Unit::bytes, massif, Cost::allocated_bytes,
     {C::allocated_bytes}, {}},
    {"leaked_bytes", "leaked bytes", Unit::bytes, massif, Cost::leaked_bytes,
     {C::leaked_bytes}, {}},
  };
  // clang-format on
  return table;
}

const Metric* find_metric(std::string_view key) {
  const auto table = metrics();
  const auto found = std::ranges::find(table, key, &Metric::key);
  return found == table.end() ? nullptr : &*found;
}

const Metric& metric_of(Cost cost) { return *find_metric(name_in(cost_names, cost)); }

std::optional<std::uint64_t> count_of(const Metric& metric, const Counters& counters) {
  return sum_of(metric.counted, counters);
}

std::optional<double> value_of(const Metric& metric, const Counters& counters) {
  const auto count = count_of(metric, counters);
  if (!count) return std::nullopt;
  if (metric.unit != Unit::rate) return static_cast<double>(*count);
  const auto per = sum_of(metric.per, counters).value_or(0);
  if (per == 0) return std::nullopt;
  return 100 * static_cast<double>(*count) / static_cast<double>(per);
}

std::string format_value(Unit unit, double value) {
  if (unit == Unit::rate) return fmt::format("{:.2f}%", value);
  const auto whole = static_cast<std::uint64_t>(std::clamp(std::round(value), 0.0, 1.8e19));
  return unit == Unit::bytes ? format_bytes(whole) : format_count(whole);
}

}  // namespace grindgate
