#include "discover/ctest/run.h"

#include <algorithm>
#include <map>

#include "discover/ctest/build.h"
#include "discover/ctest/targets.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate::ctest {
namespace {

BuildTests tests_of(const Build& build, const DiscoveryInput& input) {
  return list_tests([&](const BuildFilter& filter) { return build.list(filter); }, build.folder(),
                    input);
}

// Returns the tests that failed, and adds the fixtures that they set up to `failed`.
std::vector<TestResult> run_natively(Build& build, const std::vector<Entry>& tests,
                                     const std::vector<std::size_t>& order, double timeout,
                                     FailedFixtures& failed) {
  std::vector<TestResult> failures;
  std::map<std::string, CommandResult> runs;  // CTest runs all the tests of one name together
  for (const std::size_t i : order) {
    const Entry& test = tests[i];
    if (const TestResult* result = failed_fixture(test, failed)) {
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

Workload list_workload(const DiscoveryInput& input) {
  const Build build(*input.request.build(), input.workspace);
  return workload_of(input, build.folder(), tests_of(build, input), std::nullopt);
}

Results with_fixtures(const DiscoveryInput& input,
                      const std::function<Results(const Workload&)>& measure) {
  const DeferredInterrupts interrupts;
  Build build(*input.request.build(), input.workspace);
  const BuildTests listed = tests_of(build, input);
  const RunOrder order = run_order(listed);
  const double timeout = target_named(input, "").timeout;
  FailedFixtures failed;
  Results results;
  try {
    run_natively(build, listed.tests, order.before, timeout, failed);
    // A set-up may be what builds a test.
    const bool again = !order.before.empty() && std::ranges::any_of(listed.wanted, [&](auto i) {
      return listed.tests[i].command.empty();
    });
    results = measure(
        workload_of(input, build.folder(), again ? tests_of(build, input) : listed, failed));
  } catch (const std::exception&) {
    const PostponedInterrupt interrupt;
    run_natively(build, listed.tests, order.after, timeout, failed);
    throw;
  }
  for (const TestResult& failure : run_natively(build, listed.tests, order.after, timeout, failed))
    results.problems.push_back(fmt::format("the clean-up {}:\n{}", failure.cause, failure.output));
  return results;
}

}  // namespace grindgate::ctest
