#include "model/metrics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "util/format.h"

namespace grindgate {
namespace {

std::optional<std::uint64_t> sum_of(const std::vector<Counter>& terms, const Counters& counters,
                                    const std::map<Cost, std::uint64_t>& weights = {}) {
  std::uint64_t sum = 0;
  for (const Counter term : terms) {
    const auto found = counters.find(term);
    if (found == counters.end()) return std::nullopt;
    sum += found->second * (weights.empty() ? 1 : weights.at(info_of(term).cost.value()));
  }
  return sum;
}

// The counters that add to `cost`.
std::vector<Counter> counters_in(Cost cost) {
  std::vector<Counter> counters;
  for (const CounterInfo& info : counter_table) {
    if (info.cost == cost) counters.push_back(info.counter);
  }
  return counters;
}

// A metric that is the sum of `counted`. The sites of `cost` explain a change in it.
Metric sum_metric(std::string_view key, std::string_view label, Unit unit, Cost cost,
                  std::vector<Counter> counted) {
  const Tool tool = info_of(counted.at(0)).tool;
  return {key, label, unit, tool, cost, std::move(counted), {}, {}};
}

// A metric that is the sum of `counted` as a percentage of the sum of `per`.
Metric rate_metric(std::string_view key, std::string_view label, Cost cost,
                   std::vector<Counter> counted, std::vector<Counter> per) {
  Metric metric = sum_metric(key, label, Unit::rate, cost, std::move(counted));
  metric.per = std::move(per);
  return metric;
}

// The metric that has the name and the counters of `cost`.
Metric cost_metric(Cost cost, std::string_view label, Unit unit) {
  return sum_metric(name_in(cost_names, cost), label, unit, cost, counters_in(cost));
}

// A metric that is a weighted sum of costs.
Metric weighted_metric(std::string_view key, std::string_view label,
                       std::map<Cost, std::uint64_t> weights) {
  std::vector<Counter> counted;
  for (const auto& [cost, weight] : weights)
    std::ranges::copy(counters_in(cost), std::back_inserter(counted));
  Metric metric = sum_metric(key, label, Unit::count, weights.begin()->first, std::move(counted));
  metric.weights = std::move(weights);
  return metric;
}

}  // namespace

std::span<const Metric> metrics() {
  using C = Counter;
  static const std::vector<Metric> table = {
      cost_metric(Cost::ir, "instructions", Unit::count),
      cost_metric(Cost::peak_heap, "peak heap", Unit::bytes),
      rate_metric("d1_miss_rate", "D1 miss rate", Cost::d1_misses, counters_in(Cost::d1_misses),
                  {C::Dr, C::Dw}),
      rate_metric("lld_miss_rate", "LLd miss rate", Cost::ll_misses, {C::DLmr, C::DLmw},
                  {C::Dr, C::Dw}),
      rate_metric("ll_miss_rate", "LL miss rate", Cost::ll_misses, counters_in(Cost::ll_misses),
                  {C::Ir, C::Dr, C::Dw}),
      cost_metric(Cost::d1_misses, "D1 misses", Unit::count),
      cost_metric(Cost::ll_misses, "LL misses", Unit::count),
      cost_metric(Cost::allocations, "allocations", Unit::count),
      cost_metric(Cost::allocated_bytes, "allocated bytes", Unit::bytes),
      cost_metric(Cost::leaked_bytes, "leaked bytes", Unit::bytes),
      cost_metric(Cost::untracked_bytes, "untracked memory", Unit::bytes),
      cost_metric(Cost::syscalls, "system calls", Unit::count),
      cost_metric(Cost::branch_misses, "branch misses", Unit::count),
      sum_metric("peak_stack", "peak stack", Unit::bytes, Cost::peak_stack, {C::peak_stack}),
      weighted_metric("estimated_cycles", "estimated cycles",
                      {{Cost::ir, 1}, {Cost::d1_misses, 10}, {Cost::ll_misses, 100}}),
  };
  return table;
}

const Metric* find_metric(std::string_view key) {
  const auto table = metrics();
  const auto found = std::ranges::find(table, key, &Metric::key);
  return found == table.end() ? nullptr : &*found;
}

const Metric& metric_of(Cost cost) { return *find_metric(name_in(cost_names, cost)); }

bool is_main(const Metric& metric) {
  return &metric == &metric_of(Cost::ir) || &metric == &metric_of(Cost::peak_heap);
}

Cost cost_behind(const Metric& metric, const Counters& now, const Counters& before) {
  if (metric.weights.empty()) return metric.cost;
  const auto change = [&](const Metric& of) {
    return value_of(of, now).value_or(0) - value_of(of, before).value_or(0);
  };
  const double direction = change(metric) < 0 ? -1 : 1;
  return std::ranges::max_element(metric.weights, {},
                                  [&](const auto& term) {
                                    return direction * change(metric_of(term.first)) *
                                           static_cast<double>(term.second);
                                  })
      ->first;
}

std::optional<std::uint64_t> count_of(const Metric& metric, const Counters& counters) {
  return sum_of(metric.counted, counters, metric.weights);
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
