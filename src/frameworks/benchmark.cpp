#include <algorithm>
#include <nlohmann/json.hpp>

#include "frameworks/xml_report.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

Arguments benchmark_list_arguments(Arguments own, const std::string&) {
  return std::move(own) + Arguments{"--benchmark_format=console", "--benchmark_list_tests=true"};
}

// The regular expression that matches only this name.
std::string benchmark_selector(std::string_view name) {
  std::string selector = "^";
  for (const char c : name) {
    if (contains(R"(.[\()*+?{|^$)", {&c, 1})) selector += '\\';
    selector += c;
  }
  return selector + '$';
}

std::vector<Case> benchmark_list(const Arguments&, std::string_view output, std::string_view) {
  std::vector<Case> cases;
  for (const auto name : split(output, '\n')) {
    if (name.empty()) continue;
    cases.push_back({std::string(name), "", benchmark_selector(name)});
    cases.back().has_own_iterations = contains(name, "/iterations:");
  }
  return cases;
}

// With no minimum time, the loop runs once, and the probe decides for how many iterations.
Arguments benchmark_run_arguments(Arguments own, const Case& wanted,
                                  const std::string& report_path) {
  return std::move(own) + Arguments{"--benchmark_filter=" + wanted.selector,
                                    "--benchmark_min_time=0", "--benchmark_repetitions=1",
                                    "--benchmark_out=" + report_path,
                                    "--benchmark_out_format=json"};
}

CaseReport benchmark_confirm(const Case& wanted, std::string_view text) {
  using nlohmann::json;
  if (text.empty())
    throw refusal("Google Benchmark wrote no report; main must call benchmark::Initialize");
  // A counter that is not finite is printed in a way that JSON does not allow.
  std::string valid(text);
  for (const char* number : {": NaN", ": -NaN", ": Infinity", ": -Infinity"})
    valid = replace_all(std::move(valid), number, ": null");
  const json report = json::parse(valid, nullptr, false);
  if (!report.is_object())
    throw refusal("Google Benchmark's report is cut short, or is not its own JSON");
  try {
    const json runs = report.value("benchmarks", json::array());
    if (runs.empty()) throw refusal("the framework ran no case");
    for (const json& run : runs) {
      if (run.value("run_name", "") != wanted.name ||
          run.value("family_index", 0) + run.value("per_family_instance_index", 0) != 0)
        throw refusal("Google Benchmark cannot run this case alone; give it a name of its own");
      if (run.value("error_occurred", false))
        return {Outcome::failed, run.value("error_message", "")};
      if (run.value("skipped", false)) return {Outcome::skipped, run.value("skip_message", "")};
    }
  } catch (const json::exception& error) {
    throw refusal("Google Benchmark's report cannot be read: {}", error.what());
  }
  return {};
}

}  // namespace

const Framework& google_benchmark() {
  static const Framework framework{
      .name = "benchmark",
      .title = "Google Benchmark",
      .scope = protocol::Scope::benchmark,
      .identifying_symbols = {"_ZN9benchmark5State16StartKeepRunningEv"},
      .identifying_text = "[--benchmark_list_tests=",
      .region_symbols = {"_ZN9benchmark5StateC*E", "_ZN9benchmark5State16StartKeepRunningEv",
                         "_ZN9benchmark5State17FinishKeepRunningEv",
                         "_ZN9benchmark5State11PauseTimingEv",
                         "_ZN9benchmark5State12ResumeTimingEv"},
      .list_arguments = benchmark_list_arguments,
      .read_list = benchmark_list,
      .run_arguments = benchmark_run_arguments,
      .confirm = benchmark_confirm,
      .selection = CaseSelection::by_arguments,
      .placeholder = "^GrindgatePlaceholder$",
      // A project may have a namespace "benchmark" of its own, so only these names are taken.
      .code = {.libraries = {"libbenchmark.so", "libbenchmark_main.so"},
               .namespaces = {"benchmark::State::", "benchmark::internal::",
                              "benchmark::Initialize", "benchmark::RunSpecifiedBenchmarks",
                              "benchmark::DoNotOptimize", "benchmark::ClobberMemory",
                              "benchmark::Benchmark::"},
               .headers = {"/include/benchmark/benchmark.h"}},
      .may_be_one_test = true,
      .flag_to_list_nothing = "--benchmark_filter=^GrindgatePlaceholder$"};
  return framework;
}

}  // namespace grindgate
