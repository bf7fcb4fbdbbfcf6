#include "app/cdash.h"

#include <fmt/format.h>

#include <algorithm>

namespace grindgate {

void print_measurements(const Results& results) {
  const auto print = [](std::string_view name, const std::string& value) {
    fmt::print("<CTestMeasurement type=\"numeric/double\" name=\"{}\">{}</CTestMeasurement>\n",
               name, value);
  };
  Counters totals;
  for (const TestResult& test : results.tests) {
    for (const auto& [counter, count] : test.counters) {
      std::uint64_t& total = totals[counter];
      total = counter == Counter::peak_heap ? std::max(total, count) : total + count;
    }
  }
  print("measured_tests",
        std::to_string(std::ranges::count(results.tests, Outcome::measured, &TestResult::outcome)));
  for (const Metric& metric : metrics()) {
    if (const auto value = value_of(metric, totals))
      print(metric.key, fmt::format("{:.{}f}", *value, metric.unit == Unit::rate ? 4 : 0));
  }
}

}  // namespace grindgate
