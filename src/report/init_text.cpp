#include "report/init_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "model/selection.h"
#include "report/audit_text.h"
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

// The text as a YAML value. JSON's strings are YAML's too.
std::string yaml_value(const std::string& text) {
  const bool is_plain = text.find_first_of(":#'\"{}[]*!|>%@`") == std::string::npos;
  return is_plain ? text : nlohmann::json(clean_line(text)).dump();
}

std::string workflow_text(const InitHints& hints) {
  const auto entry = [](int indent, const char* key, const std::string& value) {
    return value.empty() ? "" : fmt::format("{:{}}{}: {}\n", "", indent, key, yaml_value(value));
  };
  return fmt::format(
      R"(
On GitHub, put this into .github/workflows/grindgate.yml, with your own branch and build {}.
It records each push in the repository's history, so it does not need the baseline:
  name: grindgate
  on: {{pull_request: {{}}, push: {{branches: [main]}}}}
  permissions: {{contents: write, pull-requests: write}}
  jobs:
    gate:
      runs-on: ubuntu-24.04
      env:
{}      steps:
        - uses: actions/checkout@v7
{}        - run: bash -ec "$BUILD"
{}        - uses: {}@main
          with:
            history: true
            base-build-command: ${{{{ env.BUILD }}}}
{}{})",
      hints.build_command.empty() ? "command" : "options",
      entry(8, "BUILD", hints.build_command.empty() ? "make" : hints.build_command),
      hints.needs_meson ? "        - run: sudo apt-get update && sudo apt-get install -y meson\n"
                        : "",
      entry(10, "working-directory", hints.directory), GRINDGATE_REPOSITORY,
      entry(12, "config", hints.config), entry(12, "working-directory", hints.directory));
}

std::string setup_steps(const InitHints& hints) {
  std::string text = "\nRun the gate with:\n  " + hints.run_command + '\n';
  if (!hints.cmake_calls.empty()) {
    text +=
        "\nOr with \"ctest -L grindgate\", with this at the end of the top CMakeLists.txt:\n"
        "  find_package(grindgate REQUIRED)\n  enable_testing()\n  " +
        join(hints.cmake_calls, "\n  ") + '\n';
  }
  return text + workflow_text(hints);
}

// Each of them is listed, since each is a hole in the gate.
std::string unsteady_text(const std::vector<UnsteadyTest>& tests) {
  std::string text = tests.empty() ? "" : "\nUnsteady, and set to warn only:\n";
  for (const UnsteadyTest& test : tests) {
    std::vector<std::string> spreads;
    for (const auto& [metric, low, high] : test.spreads) {
      const bool has_ratio = metric->unit != Unit::rate && low > 0;
      spreads.push_back(
          fmt::format("{} {} to {}{}", metric->label, format_value(metric->unit, low),
                      format_value(metric->unit, high),
                      has_ratio ? fmt::format(" ({:.1f}% apart)", 100 * (high - low) / low) : ""));
    }
    text += fmt::format("  {}: {}\n", test.id, join(spreads, ", "));
  }
  return text;
}

std::string cases_text(const std::vector<CaseSuggestion>& suggestions) {
  std::vector<std::string> rows;
  rows.reserve(suggestions.size());
  for (const CaseSuggestion& one : suggestions) {
    rows.push_back(fmt::format("{} has {}{}:\n    cases: {{function: \"{}\"}}", one.target,
                               counted(one.functions, "such function"),
                               one.any_is_inlined ? ", which first need -fno-inline" : "",
                               one.glob));
  }
  return listed(
      "These are one test each, but have functions that look like cases. To gate each function,\n"
      "add the line to the config's target of that name, then run and accept. The program must\n"
      "exit with an error if a case fails, or a broken case would pass:",
      rows);
}

std::string interpreters_text(const std::map<std::string, std::string>& interpreters) {
  std::vector<std::string> rows;
  rows.reserve(interpreters.size());
  for (const auto& [target, name] : interpreters)
    rows.push_back(fmt::format("{}: {}", target, name));
  return listed(
      "These run an interpreter, whose own work is counted and may hide the product's.\n"
      "Name the program that the script starts instead, or leave the test out:",
      rows);
}

}  // namespace

std::string init_findings(const Results& results) {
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
                     listed(
                         "Could not be measured, which fails the gate. Repair these or leave them "
                         "out,\nand run init again with --force:",
                         failed) +
                     listed("Too slow for a pull request:", slow);
  if (largest > 0 && largest < workload_ir) {
    text += fmt::format(
        "\nAll tests are too small to catch a scaling problem: the largest runs {} instructions.\n"
        "Add a few that work on input of a real size.\n",
        format_count(static_cast<std::uint64_t>(largest)));
  }
  return text;
}

std::string init_text(const InitSummary& summary, const Results& results) {
  return log_safe(
      fmt::format(
          "Wrote {} and {}, with {}. Commit both.\nThe gate takes about {} on this machine.\n",
          summary.config_path, summary.baseline_path, counted(summary.accepted, "test"),
          format_seconds(std::ceil(results.seconds))) +
      fmt::format("\n{}\"{}\" has the figure of each test, file and function.\n",
                  audit_summary(summary.audit), summary.hints.audit_command) +
      unsteady_text(summary.unsteady) + interpreters_text(summary.interpreters) +
      cases_text(summary.cases) + init_findings(results) + setup_steps(summary.hints));
}

}  // namespace grindgate
