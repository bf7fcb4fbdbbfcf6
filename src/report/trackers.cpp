#include "report/trackers.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

template <typename Take>
void for_each_figure(const Results& results, const std::vector<std::string>& only, Take take) {
  for (const auto* tests : {&results.tests, &results.setups}) {
    for (const TestResult& test : *tests) {
      if (!only.empty() && !glob_match_any(only, test.id)) continue;
      for (const Metric& metric : metrics()) {
        const auto value = value_of(metric, test.counters);
        if (!value) continue;
        take(test.id, metric,
             metric.unit == Unit::rate ? nlohmann::json(*value)
                                       : nlohmann::json(static_cast<std::uint64_t>(*value)));
      }
    }
  }
}

// It may be printed to a CI log, so "#" and "<" are escaped: they could start a command there.
std::string tracker_text(const nlohmann::json& json) {
  std::string text;
  for (const char c : json.dump(1, ' ', true, nlohmann::json::error_handler_t::replace)) {
    if (c == '#' || c == '<') {
      text += c == '#' ? "\\u0023" : "\\u003c";
    } else {
      text += c;
    }
  }
  return text + '\n';
}

}  // namespace

std::string bencher_json(const Results& results, const std::vector<std::string>& only) {
  constexpr std::size_t longest_name = 1024;
  auto benchmarks = nlohmann::json::object();
  for_each_figure(results, only, [&](const std::string& id, const Metric& metric, auto value) {
    const std::string name =
        id.size() <= longest_name ? id : abridge(id, longest_name - 20) + ' ' + digest(id);
    // Bencher has a built-in measure for instructions, and creates the others.
    std::string slug(&metric == &metric_of(Cost::ir) ? "instructions" : metric.key);
    std::ranges::replace(slug, '_', '-');
    benchmarks[name][slug]["value"] = std::move(value);
  });
  return tracker_text(benchmarks);
}

std::string github_benchmark_json(const Results& results, const std::vector<std::string>& only) {
  auto entries = nlohmann::json::array();
  for_each_figure(results, only, [&](const std::string& id, const Metric& metric, auto value) {
    const std::string_view unit = metric.unit == Unit::rate    ? "%"
                                  : metric.unit == Unit::bytes ? "bytes"
                                                               : metric.label;
    entries.push_back({{"name", id + ' ' + std::string(metric.key)},
                       {"unit", unit},
                       {"value", std::move(value)}});
  });
  return tracker_text(entries);
}

}  // namespace grindgate
