#include <algorithm>
#include <cmath>
#include <cstdio>

#include "app/commands.h"
#include "app/ctest.h"
#include "judge/judge.h"
#include "model/selection.h"
#include "os/child.h"
#include "report/log_safe.h"
#include "store/accept.h"
#include "store/json.h"
#include "util/format.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr double slow_seconds = 30;
// A check that makes insertion quadratic moves tests smaller than this by a fraction of a percent.
constexpr std::uint64_t workload_ir = 1'000'000;

std::string yaml_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c >= 0 && c < ' ' ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

// The flags that shaped the measuring, as keys of the config.
std::string shared_keys(const Options& options, const Project& project) {
  const auto relative = [&](const std::filesystem::path& path) {
    return yaml_text(
        absolute(path)
            .lexically_normal()
            .lexically_proximate(absolute(project.config_path).lexically_normal().parent_path())
            .native());
  };
  std::string text;
  if (options.baseline) text += "baseline: " + relative(*options.baseline) + '\n';
  if (options.valgrind)
    text += "valgrind: " +
            (contains(*options.valgrind, "/")
                 ? yaml_text(std::filesystem::absolute(*options.valgrind).native())
                 : yaml_text(*options.valgrind)) +
            '\n';
  if (options.timeout) text += fmt::format("timeout: {}\n", *options.timeout);
  if (options.isolation) text += "isolation: " + *options.isolation + '\n';
  if (!options.env.empty()) text += "env:\n";
  for (const auto& [name, value] : target_named(project, options, "").env)
    text += fmt::format("  {}: {}\n", yaml_text(name), yaml_text(value));
  if (options.ctest) return text;

  text += "targets:\n";
  for (const Target& target : own_workload(project, options).targets) {
    std::vector<std::string> words;
    std::ranges::transform(target.command, std::back_inserter(words), yaml_text);
    if (contains(target.command[0], "/")) words[0] = relative(target.command[0]);
    text +=
        fmt::format("  - name: {}\n    command: [{}]\n", yaml_text(target.name), join(words, ", "));
    const std::string folder = relative(options.working_directory.value_or("."));
    if (folder != "\".\"" && folder != "\"./\"") text += "    working_directory: " + folder + '\n';
  }
  return text + '\n';
}

// The tests whose two runs differ enough that one would fail against the other.
std::vector<std::string> unsteady_tests(const Results& first, const Results& second,
                                        const Budgets& budgets) {
  std::vector<std::string> ids;
  for (const TestResult& test : second.tests) {
    const TestResult* before = find_test(first, test.id);
    if (test.outcome != Outcome::measured || before == nullptr ||
        before->outcome != Outcome::measured)
      continue;
    if (over_budget(test, &first, budgets) || over_budget(*before, &second, budgets))
      ids.push_back(test.id);
  }
  return ids;
}

std::string config_text(const std::string& keys, const std::vector<std::string>& unsteady) {
  std::string text = "# grindgate's config. Paths are relative to this file.\n" + keys + R"(budgets:
  # A test fails when it grows by more than this over the baseline. Later rules override earlier ones.
  - tests: "*"
    ir: {max_increase: 2%}
    peak_heap: {max_increase: 2%}

  # A ceiling holds whatever the baseline says. "grindgate list" prints the ids.
  # - tests: "TARGET::Suite.*"
  #   peak_heap: {max: 2 MiB}
  #   allocations: 0
)";
  if (unsteady.empty()) return text;
  text += "\n  # Unsteady: two runs of the same code disagreed, so these only warn.\n  - tests:\n";
  for (const std::string& id : unsteady) text += "      - " + yaml_text(glob_escape(id)) + '\n';
  for (const char* metric : {"ir", "peak_heap", "d1_miss_rate", "ll_miss_rate"})
    text += fmt::format("    {}: {{severity: warn}}\n", metric);
  return text;
}

std::string listed(const std::string& heading, std::vector<std::string> rows) {
  constexpr std::size_t most = 10;
  if (rows.size() > most + 1) {
    rows[most] = fmt::format("and {} more", rows.size() - most);
    rows.resize(most + 1);
  }
  return rows.empty() ? "" : '\n' + heading + "\n  " + join(rows, "\n  ") + '\n';
}

std::string findings(const Results& results, const std::vector<std::string>& unsteady) {
  std::vector<std::string> failed = results.problems;
  std::vector<std::string> slow;
  double largest = 0;
  for (const TestResult& test : results.tests) {
    if (has_error(test))
      failed.push_back(test.id + ": " + test.cause.substr(0, test.cause.find('\n')));
    if (test.seconds > slow_seconds) slow.push_back(test.id + ": " + format_seconds(test.seconds));
    largest = std::max(largest, value_of(metric_of(Cost::ir), test.counters).value_or(0));
  }
  std::string text = listed("Notices:", results.notices) +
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

std::string next_steps(const Options& options, const Results& results) {
  std::vector<std::string> words = {"grindgate", "run"};
  for (const auto& [flag, value] : {std::pair{"--config", options.config},
                                    {"--ctest", options.ctest},
                                    {"--ctest-config", options.ctest_config},
                                    {"--ctest-tests", options.ctest_tests},
                                    {"--ctest-exclude", options.ctest_exclude}}) {
    if (value) words.insert(words.end(), {flag, *value});
  }
  for (const auto& [flag, values] : {std::pair{"--filter", options.filters},
                                     {"--ctest-label", options.ctest_labels},
                                     {"--ctest-exclude-label", options.ctest_exclude_labels}}) {
    for (const std::string& value : values) words.insert(words.end(), {flag, value});
  }
  std::string text = "\nRun the gate with:\n  " + shell_command(words) + '\n';
  if (!options.filters.empty())
    text +=
        "The config does not keep --filter. To leave cases out for good, give the framework's own "
        "filter after --.\n";
  text += "\nOr from CTest, with this in CMakeLists.txt:\n  find_package(grindgate REQUIRED)\n";
  for (const auto& [target, conditions] : results.conditions) {
    if (options.ctest && conditions.settings.at("region") != "test") continue;
    text += fmt::format("  grindgate_add_tests({})\n", target);
  }
  text += R"(
On GitHub, put this into .github/workflows/grindgate.yml, with your own build command:
  name: grindgate
  on: pull_request
  permissions: {contents: read, pull-requests: write}
  jobs:
    gate:
      runs-on: ubuntu-24.04
      steps:
        - uses: actions/checkout@v7
        - run: cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo && cmake --build build
        - uses: OWNER/grindgate@main
)";
  return text + (options.ctest ? "          with: {build-dir: build}\n" : "");
}

Project new_project(const Options& options) {
  if (options.operands.empty() && !options.ctest)
    throw bad_input("name the test binaries, or give --ctest BUILD_DIR");
  if (options.shard) throw bad_input("init measures all tests, so it takes no --shard");
  Project project{.config_path = options.config.value_or("grindgate.yml"),
                  .out = output_path(options)};
  project.config = settings_from("", project.config_path);
  project.baseline_path = baseline_path_for(options, project.config, project.config_path);
  for (const auto& path : {project.config_path, project.baseline_path}) {
    if (!options.force && exists(symlink_status(path)))
      throw bad_input("{} exists; give --force to replace it", path.string());
    if (!is_directory(absolute(path).parent_path()))
      throw bad_input("the folder of {} does not exist", path.string());
  }
  return project;
}

}  // namespace

ExitCode init_command(const Options& options) {
  const DeferredInterrupts interrupts;
  const Project project = new_project(options);
  OutputFolder out(options);
  const auto measure = [&] {
    return with_workload(project, options, [&](const Workload& workload) {
      return measure_workload(project, options, workload, out);
    });
  };
  std::fputs("Every test is measured twice, to find those that are unsteady.\n", stderr);
  const Results first = measure();
  if (std::ranges::count(first.tests, Outcome::measured, &TestResult::outcome) == 0)
    throw refusal("nothing was measured, so nothing was written\n{}", findings(first, {}));
  Results second = measure();
  const auto unsteady = unsteady_tests(first, second, project.config.budgets);
  for (TestResult& test : second.tests) {
    if (const TestResult* before = find_test(first, test.id);
        before != nullptr && has_error(*before))
      test = *before;
  }

  const Results baseline = accept_results(second, {}, {}).baseline;
  write_atomically(project.baseline_path, baseline_to_json(baseline));
  write_atomically(project.config_path, config_text(shared_keys(options, project), unsteady));
  out.keep_profiles(second);
  out.write(results_name, results_to_json(second));
  fmt::print(
      "{}",
      log_safe(fmt::format(
          "Wrote {} and {}, with {}. Commit both.\nThe gate takes about {} on this machine.\n{}{}",
          project.config_path.string(), project.baseline_path.string(),
          counted(baseline.tests.size(), "test"), format_seconds(std::ceil(second.seconds)),
          findings(second, unsteady), next_steps(options, second))));
  return second.problems.empty() && std::ranges::none_of(second.tests, has_error)
             ? ExitCode::passed
             : ExitCode::not_measured;
}

}  // namespace grindgate
