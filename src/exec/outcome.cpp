#include "exec/outcome.h"

#include <fmt/ranges.h>
#include <regex.h>

#include <algorithm>

#include "backend/log.h"
#include "util/error.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::size_t searched_output_bytes = 32 << 20;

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

// What CTest would have seen of the output, had it started the test itself.
std::string as_ctest_sees(const SessionPlan& plan, const std::string& output) {
  const Program& program = *plan.program;
  const bool rewrites = plan.selects_by_name() && program.target.cases &&
                        program.framework->output_for_one_case != nullptr;
  return rewrites ? program.framework->output_for_one_case(output) : output;
}

std::string searched_output(const TestRun& run) {
  const Program& program = *run.plan.program;
  if (!program.target.rules.has_patterns()) return "";
  const bool is_captured = program.framework != nullptr &&
                           program.framework->captured_output != nullptr && !run.report.empty();
  return as_ctest_sees(run.plan, run.output) +
         (is_captured ? program.framework->captured_output(run.report) : "");
}

// The result according to the framework or, without one, to the exit code.
CaseReport framework_report(const TestRun& run) {
  const Framework* framework = run.plan.program->framework;
  CaseReport report;
  if (run.plan.measures_setup()) {
    const bool passed = run.status.code == 0 || run.status.code == framework->no_case_exit_code;
    return {passed ? Outcome::measured : Outcome::failed};
  }
  if (framework == nullptr) {
    const bool passed =
        std::ranges::count(run.plan.program->target.exit_codes, run.status.code) > 0;
    return {passed ? Outcome::measured : Outcome::failed};
  }
  if (run.plan.selects_only_in_probe() && !run.events.failed && !run.events.skipped) {
    // A harness has no report but what it prints.
    report = framework->confirm(run.test_case, run.output);
  } else if (run.plan.selects_by_name() || run.plan.selects_only_in_probe()) {
    report.outcome = run.events.failed    ? Outcome::failed
                     : run.events.skipped ? Outcome::skipped
                                          : Outcome::measured;
  } else {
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
  const std::string output = searched_output(run);
  if (rules.skip_return_code == status.code || any_matches(rules.skip_patterns, output))
    return {Outcome::skipped};
  CaseReport report = framework_report(run);
  if (report.outcome == Outcome::skipped) return report;
  bool passed = report.outcome == Outcome::measured;
  std::string why = status.code == 0 ? "" : " with " + status.describe();
  if (const auto& codes = run.plan.program->target.exit_codes; codes != std::vector{0})
    why = fmt::format(" with exit code {}, not {}", status.code, fmt::join(codes, " or "));
  if (!rules.pass_patterns.empty()) {
    passed = any_matches(rules.pass_patterns, output);
    why = ": its output does not match PASS_REGULAR_EXPRESSION";
    if (!passed && run.output_is_cut)
      throw refusal("it prints more than the 32 MiB that are searched for PASS_REGULAR_EXPRESSION");
  }
  if (any_matches(rules.fail_patterns, output)) {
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

std::string crash_cause(const TestRun& run) {
  std::string cause = "it crashed with " + run.status.describe();
  if (shows_stack_overflow(join(run.logs, ""))) {
    cause += fmt::format(
        " in a stack overflow\nIf it needs more than {} of stack, raise the target's "
        "\"stack_size\".",
        format_bytes(run.plan.program->target.stack_size));
  }
  return cause + backtraces(run.logs);
}

CaseReport report_on(const TestRun& run) {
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
    if (const std::string diagnosis = diagnose_log(log, target); !diagnosis.empty())
      return {Outcome::refused, diagnosis + backtraces(logs)};
  }
  CaseReport incomplete{Outcome::failed,
                        fmt::format("it left in mid-test ({}), so its figures would be too low; "
                                    "return from the test instead of calling exit",
                                    status.describe())};
  if (status.signal != 0 && events.called_exit) return incomplete;
  if (status.signal != 0) return {Outcome::crashed, crash_cause(run)};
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
    if (const std::string cause = diagnose_missing_symbols(join(logs, "")); !cause.empty())
      return {Outcome::refused, cause};
    if (run.plan.selects_only_in_probe()) return never_run(run.plan);
    return {Outcome::refused, "the framework never began this test, or its symbols are stripped"};
  } catch (const Error& error) {
    if (left_early) return incomplete;
    return {Outcome::refused, error.what()};
  }
}

}  // namespace

CaseReport outcome_of(const TestRun& run) {
  CaseReport report = report_on(run);
  if (report.outcome == Outcome::measured || report.outcome == Outcome::skipped) return report;
  for (const std::string& warning : warnings_in(join(run.logs, "")))
    report.message += "\nValgrind said: " + warning;
  return report;
}

CaseReport never_run(const SessionPlan& plan) {
  return {Outcome::skipped, plan.has_function_cases()
                                ? "the program does not call it, except from other cases"
                                : "the program does not run it"};
}

bool passed_natively(const TestRun& run) {
  if (run.status.signal != 0 || run.status.timed_out) return false;
  try {
    return report_under_exit_rules(run).outcome != Outcome::failed;
  } catch (const Error&) {
    return false;  // the framework did not get as far as its report
  }
}

std::vector<std::string> warnings_of(const TestRun& run) {
  std::vector<std::string> warnings = behaviour_changes_in(join(run.logs, ""));
  if (run.output_is_cut && !run.plan.program->target.rules.skip_patterns.empty()) {
    warnings.emplace_back(
        "It prints more than the 32 MiB that are searched for SKIP_REGULAR_EXPRESSION, so it may "
        "have skipped its work; make it print less, or use SKIP_RETURN_CODE.");
  }
  return warnings;
}

bool matches_skip_or_fail_pattern(const SessionPlan& plan, const std::string& output) {
  const ExitRules& rules = plan.program->target.rules;
  const std::string seen = as_ctest_sees(plan, output);
  return any_matches(rules.skip_patterns, seen) || any_matches(rules.fail_patterns, seen);
}

std::size_t output_limit_for(const ExitRules& rules) {
  return rules.has_patterns() ? searched_output_bytes : 64 << 10;
}

}  // namespace grindgate
