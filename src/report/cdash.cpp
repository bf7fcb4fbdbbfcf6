#include "report/cdash.h"

#include <fmt/format.h>

#include <algorithm>

namespace grindgate {

std::string cdash_measurements(const Results& results) {
  std::string text;
  const auto add = [&](std::string_view name, const std::string& value) {
    text +=
        fmt::format("<CTestMeasurement type=\"numeric/double\" name=\"{}\">{}</CTestMeasurement>\n",
                    name, value);
  };
  Counters totals;
  for (const TestResult& test : results.tests) {
    for (const auto& [counter, count] : test.counters) {
      std::uint64_t& total = totals[counter];
      const bool is_max = counter_table.at(static_cast<std::size_t>(counter)).total == Total::max;
      total = is_max ? std::max(total, count) : total + count;
    }
  }
  add("measured_tests",
      std::to_string(std::ranges::count(results.tests, Outcome::measured, &TestResult::outcome)));
  for (const Metric& metric : metrics()) {
    if (const auto value = value_of(metric, totals))
      add(metric.key, fmt::format("{:.{}f}", *value, metric.unit == Unit::rate ? 4 : 0));
  }
  return text;
}

}  // namespace grindgate
