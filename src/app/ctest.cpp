#include "app/ctest.h"

#include <algorithm>
#include <map>

#include "app/ctest_workload.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

using ctest::Entry;

bool takes_tests_from_ctest(const Options& options) {
  if (!options.ctest && (options.ctest_config || !ctest_selection(options).empty()))
    throw bad_input("the --ctest-* options need --ctest BUILD_DIR");
  if (options.ctest && (!options.operands.empty() || !options.arguments.empty() || options.name))
    throw bad_input(
        "--ctest takes every command from CTest, so give no binary, --name or arguments");
  return options.ctest.has_value();
}

// Returns the tests that failed, and adds the fixtures that they set up to `failed`.
std::vector<TestResult> run_natively(CtestBuild& build, const std::vector<Entry>& tests,
                                     const std::vector<std::size_t>& order, double timeout,
                                     FailedFixtures& failed) {
  std::vector<TestResult> failures;
  std::map<std::string, CommandResult> runs;  // CTest runs all the tests of one name together
  for (const std::size_t i : order) {
    const Entry& test = tests[i];
    if (const TestResult* result = failed_need(test, failed)) {
      for (const std::string& fixture : test.sets_up) failed.emplace(fixture, *result);
      continue;
    }
    if (!runs.contains(test.name))
      runs[test.name] = build.run(test, std::max(timeout, 2 * test.timeout));
    const auto& [status, output] = runs[test.name];
    if (status.succeeded()) continue;
    const std::string what =
        fmt::format("\"{}\" {}", clean_line(test.name), status.timed_out ? "timed out" : "failed");
    failures.push_back({.cause = what, .output = clean_text(output)});
    for (const std::string& fixture : test.sets_up)
      failed.emplace(fixture, TestResult{.cause = "not run, since its fixture's set-up " + what,
                                         .output = clean_text(output)});
  }
  return failures;
}

}  // namespace

Workload workload_for(const Project& project, const Options& options) {
  if (!takes_tests_from_ctest(options)) return own_workload(project, options);
  const CtestBuild build(options.ctest.value_or(""), options.ctest_config);
  return workload_of(project, options, build.folder(), survey_of(build, project, options),
                     std::nullopt);
}

Results with_workload(const Project& project, const Options& options,
                      const std::function<Results(const Workload&)>& measure) {
  if (!takes_tests_from_ctest(options)) return measure(own_workload(project, options));
  const DeferredInterrupts interrupts;
  CtestBuild build(options.ctest.value_or(""), options.ctest_config);
  const Survey survey = survey_of(build, project, options);
  const ctest::RunOrder around = run_order(survey);
  const double timeout = target_named(project, options, "").timeout;
  FailedFixtures failed;
  run_natively(build, survey.tests, around.before, timeout, failed);

  Results results;
  try {
    // A set-up may be what builds a test.
    const bool again = !around.before.empty() && std::ranges::any_of(survey.wanted, [&](auto i) {
      return survey.tests[i].command.empty();
    });
    results = measure(workload_of(project, options, build.folder(),
                                  again ? survey_of(build, project, options) : survey, failed));
  } catch (const std::exception&) {
    run_natively(build, survey.tests, around.after, timeout, failed);
    throw;
  }
  for (const TestResult& failure : run_natively(build, survey.tests, around.after, timeout, failed))
    results.problems.push_back(fmt::format("the clean-up {}:\n{}", failure.cause, failure.output));
  return results;
}

}  // namespace grindgate
