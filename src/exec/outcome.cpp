#include "exec/outcome.h"

#include <regex.h>

#include <algorithm>

#include "backend/log.h"
#include "util/error.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

// CMake's regular expressions are a subset of POSIX's extended ones, except that a brace is an
// ordinary character.
bool any_matches(const std::vector<std::string>& patterns, std::string output) {
  std::erase(output, '\0');
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    std::string escaped;
    for (const char c : pattern)
      escaped.append(c == '{' && !escaped.ends_with('\\') ? "\\" : "").push_back(c);
    regex_t compiled;
    if (regcomp(&compiled, escaped.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
      throw refusal("CTest's regular expression \"{}\" is not valid", pattern);
    const bool found = regexec(&compiled, output.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return found;
  });
}

std::string backtraces(const std::vector<std::string>& logs) {
  std::string text;
  for (const std::string& log : logs) {
    if (const std::string frames = backtrace_in(log); !frames.empty())
      text += (text.empty() ? "\n" : "\nand another process\n") + frames;
  }
  return text;
}

// The result according to the framework or, without one, to the exit code.
CaseReport framework_report(const TestRun& run) {
  const Framework* framework = run.plan.program->framework;
  CaseReport report;
  if (run.plan.selects_by_name()) {
    report.outcome = run.events.failed    ? Outcome::failed
                     : run.events.skipped ? Outcome::skipped
                                          : Outcome::measured;
  } else if (framework != nullptr) {
    if (run.status.code != 0 && run.report.empty()) return {Outcome::failed};
    report = framework->confirm(run.test_case, run.report);
  }
  const bool code_means_skip = report.outcome == Outcome::skipped && framework->skip_has_exit_code;
  if (run.status.code != 0 && !code_means_skip) report.outcome = Outcome::failed;
  return report;
}

// The result after CTest's properties, such as WILL_FAIL, have been applied.
CaseReport report_under_exit_rules(const TestRun& run) {
  const ExitStatus& status = run.status;
  const ExitRules& rules = run.plan.program->target.rules;
  if (rules.skip_return_code == status.code || any_matches(rules.skip_patterns, run.output))
    return {Outcome::skipped};
  CaseReport report = framework_report(run);
  if (report.outcome == Outcome::skipped) return report;
  bool passed = report.outcome == Outcome::measured;
  std::string why = status.code == 0 ? "" : " with " + status.describe();
  if (!rules.pass_patterns.empty()) {
    passed = any_matches(rules.pass_patterns, run.output);
    why = ": its output does not match PASS_REGULAR_EXPRESSION";
  }
  if (any_matches(rules.fail_patterns, run.output)) {
    passed = false;
    why = ": its output matches FAIL_REGULAR_EXPRESSION";
  } else if (!rules.fail_patterns.empty() && run.output_is_cut) {
    throw refusal("it prints more than the 32 MiB that are searched for FAIL_REGULAR_EXPRESSION");
  }
  if (passed != rules.will_fail)
    return {Outcome::measured, report.outcome == Outcome::measured ? report.message : ""};
  if (passed) return {Outcome::failed, "it passed, and WILL_FAIL is set"};
  return {Outcome::failed,
          "it failed" + why + (report.message.empty() ? "" : '\n' + abridge(report.message, 2000))};
}

}  // namespace

CaseReport outcome_of(const TestRun& run) {
  const Program& program = *run.plan.program;
  const Target& target = program.target;
  const ExitStatus& status = run.status;
  const TestEvents& events = run.events;
  const auto& logs = run.logs;
  if (status.timed_out) {
    return {Outcome::timed_out,
            fmt::format("it timed out after {} under {}; if it is only slow, raise --timeout{}",
                        format_seconds(target.timeout), name_in(tool_names, run.plan.tool),
                        backtraces(logs))};
  }
  // Valgrind prints its earliest errors to the output and not to its log. The output is searched
  // only if the program never started, because a test may print anything.
  for (const std::string& log : {join(logs, ""), run.image_count == 0 ? run.output : ""}) {
    if (const std::string diagnosis = diagnose_log(log); !diagnosis.empty())
      return {Outcome::refused, diagnosis + backtraces(logs)};
  }
  CaseReport incomplete{Outcome::failed,
                        fmt::format("it left in mid-test ({}), so its figures would be too low; "
                                    "return from the test instead of calling exit",
                                    status.describe())};
  if (status.signal != 0 && events.called_exit) return incomplete;
  if (status.signal != 0)
    return {Outcome::crashed, "it crashed with " + status.describe() + backtraces(logs)};
  if (run.image_count == 0) {
    return {Outcome::refused, fmt::format("it did not start under Valgrind ({})\n{}",
                                          status.describe(), abridge(join(logs, ""), 2000))};
  }
  const bool left_early = events.started > events.finished;
  try {
    CaseReport report = report_under_exit_rules(run);
    if (report.outcome == Outcome::failed && events.called_exit) return incomplete;
    // Forked children and shells normally end with _exit. A single program that does so has
    // probably given up incomplete.
    if (report.outcome == Outcome::measured && events.called_raw_exit && run.image_count == 1 &&
        program.framework == nullptr && !program.is_wrapper) {
      return {
          Outcome::refused,
          "it left through _exit, so it may not have run to its end; return from main or, if it "
          "always ends that way, start it with sh -c"};
    }
    if (report.outcome != Outcome::measured || target.region.kind != RegionKind::test)
      return report;
    if (left_early) return incomplete;
    if (events.started > 0) return report;
    return {Outcome::refused, "the framework never began this test, or its symbols are stripped"};
  } catch (const Error& error) {
    if (left_early) return incomplete;
    return {Outcome::refused, error.what()};
  }
}

}  // namespace grindgate
