#include "report/init_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/selection.h"
#include "report/findings_text.h"
#include "report/log_safe.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr double slow_seconds = 30;
// In tests smaller than this, an algorithm that becomes quadratic adds only a fraction of a
// percent.
constexpr std::uint64_t workload_ir = 1'000'000;

std::string listed(const std::string& heading, std::vector<std::string> rows) {
  constexpr std::size_t most = 10;
  if (rows.size() > most + 1) {
    rows[most] = fmt::format("and {} more", rows.size() - most);
    rows.resize(most + 1);
  }
  return rows.empty() ? "" : '\n' + heading + "\n  " + join(rows, "\n  ") + '\n';
}

std::string setup_steps(const std::string& run_command, const TestRequest& request,
                        const Results& results) {
  std::string text = "\nRun the gate with:\n  " + run_command + '\n';
  if (!request.filters.empty())
    text +=
        "The config does not keep --filter. To leave cases out for good, give the framework's own "
        "filter after --.\n";
  text += "\nOr from CTest, with this in CMakeLists.txt:\n  find_package(grindgate REQUIRED)\n";
  for (const auto& [target, conditions] : results.conditions) {
    if (request.ctest() != nullptr && conditions.settings.at("region") != "test") continue;
    text += fmt::format("  grindgate_add_tests({})\n", target);
  }
  text += R"(
On GitHub, put this into .github/workflows/grindgate.yml, with your own branch and build command.
It records each push in the repository's history, so it does not need the baseline:
  name: grindgate
  on: {pull_request: {}, push: {branches: [main]}}
  permissions: {contents: write, pull-requests: write}
  jobs:
    gate:
      runs-on: ubuntu-24.04
      env:
        BUILD: cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo && cmake --build build
      steps:
        - uses: actions/checkout@v7
        - run: bash -ec "$BUILD"
        - uses: OWNER/grindgate@main
          with:
            history: true
            base-build-command: ${{ env.BUILD }}
)";
  return text + (request.ctest() != nullptr ? "            build-dir: build\n" : "");
}

}  // namespace

std::string init_findings(const Results& results, const std::vector<std::string>& unsteady) {
  std::vector<std::string> failed = results.problems;
  std::vector<std::string> slow;
  double largest = 0;
  for (const TestResult& test : results.tests) {
    if (has_error(test))
      failed.push_back(test.id + ": " + test.cause.substr(0, test.cause.find('\n')));
    if (test.seconds > slow_seconds) slow.push_back(test.id + ": " + format_seconds(test.seconds));
    largest = std::max(largest, value_of(metric_of(Cost::ir), test.counters).value_or(0));
  }
  std::vector<const TestResult*> all;
  for (const auto* entries : {&results.tests, &results.setups}) {
    for (const TestResult& test : *entries) all.push_back(&test);
  }
  std::string text = listed("Notices:", results.notices) +
                     listed("Figures that may be incomplete:", warning_texts(all)) +
                     listed("Could not be measured, which fails the gate:", failed) +
                     listed("Unsteady, and set to warn only:", unsteady) +
                     listed("Too slow for a pull request:", slow);
  if (largest > 0 && largest < workload_ir) {
    text += fmt::format(
        "\nAll tests are too small to catch a scaling problem: the largest runs {} instructions.\n"
        "Add a few that work on input of a real size.\n",
        format_count(static_cast<std::uint64_t>(largest)));
  }
  return text;
}

std::string init_text(const InitSummary& summary, const TestRequest& request,
                      const Results& results) {
  return log_safe(fmt::format(
      "Wrote {} and {}, with {}. Commit both.\nThe gate takes about {} on this machine.\n{}{}",
      summary.config_path, summary.baseline_path, counted(summary.accepted, "test"),
      format_seconds(std::ceil(results.seconds)), init_findings(results, summary.unsteady),
      setup_steps(summary.run_command, request, results)));
}

}  // namespace grindgate
