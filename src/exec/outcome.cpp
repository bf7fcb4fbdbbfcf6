#include "exec/outcome.h"

#include <regex.h>

#include <algorithm>

#include "backend/log.h"
#include "util/error.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

// CMake's regular expressions are a subset of POSIX's extended ones, but for braces.
bool any_matches(const std::vector<std::string>& patterns, const BoundedText& output) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    std::string escaped;
    for (const char c : pattern)
      escaped.append(c == '{' && !escaped.ends_with('\\') ? "\\" : "").push_back(c);
    regex_t compiled;
    if (regcomp(&compiled, escaped.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
      throw refusal("CTest's regular expression \"{}\" is not valid", pattern);
    std::string text = output.text();
    std::erase(text, '\0');
    const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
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

// What the framework says, or for a plain program its exit code.
CaseReport own_report(const Session& session, const Case& wanted, const ExitStatus& status) {
  const Trace& trace = session.trace;
  const Framework* framework = session.program.framework;
  CaseReport report;
  if (session.asks_at_tests()) {
    report.outcome = trace.failed    ? Outcome::failed
                     : trace.skipped ? Outcome::skipped
                                     : Outcome::measured;
  } else if (framework != nullptr) {
    const std::string text = session.sandbox.take_report();
    if (status.code != 0 && text.empty()) return {Outcome::failed};
    report = framework->confirm(wanted, text);
  }
  // Catch2 3 has an exit code of its own for a skip.
  const bool excused = report.outcome == Outcome::skipped && framework->name == "catch2";
  if (status.code != 0 && !excused) report.outcome = Outcome::failed;
  return report;
}

CaseReport ruled_report(const Session& session, const Case& wanted, const ExitStatus& status) {
  const ExitRules& rules = session.program.target.rules;
  if (rules.skip_return_code == status.code || any_matches(rules.skip_patterns, session.output))
    return {Outcome::skipped};
  CaseReport report = own_report(session, wanted, status);
  if (report.outcome == Outcome::skipped) return report;
  bool passed = report.outcome == Outcome::measured;
  std::string why = status.code == 0 ? "" : " with " + status.describe();
  if (!rules.pass_patterns.empty()) {
    passed = any_matches(rules.pass_patterns, session.output);
    why = ": its output does not match PASS_REGULAR_EXPRESSION";
  }
  if (any_matches(rules.fail_patterns, session.output)) {
    passed = false;
    why = ": its output matches FAIL_REGULAR_EXPRESSION";
  } else if (!rules.fail_patterns.empty() && session.output.is_cut()) {
    throw refusal("it prints more than the 32 MiB that are searched for FAIL_REGULAR_EXPRESSION");
  }
  if (passed != rules.will_fail)
    return {Outcome::measured, report.outcome == Outcome::measured ? report.message : ""};
  if (passed) return {Outcome::failed, "it passed, and WILL_FAIL is set"};
  return {Outcome::failed,
          "it failed" + why + (report.message.empty() ? "" : '\n' + abridge(report.message, 2000))};
}

}  // namespace

CaseReport outcome_of(const Session& session, const Case& wanted, const ExitStatus& status) {
  const Trace& trace = session.trace;
  const Target& target = session.program.target;
  const auto logs = session.logs();
  if (status.timed_out) {
    return {Outcome::timed_out,
            fmt::format("it timed out after {} under {}; if it is only slow, raise --timeout{}",
                        format_seconds(target.timeout), name_in(tool_names, session.plan.tool),
                        backtraces(logs))};
  }
  // Valgrind's first messages go to the output, and only a failed run's are worth reading there.
  for (const std::string& log :
       {join(logs, ""), trace.images.empty() ? session.output.text() : ""}) {
    if (const std::string diagnosis = diagnose_log(log); !diagnosis.empty())
      return {Outcome::refused, diagnosis + backtraces(logs)};
  }
  CaseReport early{Outcome::failed,
                   fmt::format("it left in mid-test ({}), so its figures would be too low; "
                               "return from the test instead of calling exit",
                               status.describe())};
  if (status.signal != 0 && trace.called_exit) return early;
  if (status.signal != 0)
    return {Outcome::crashed, "it crashed with " + status.describe() + backtraces(logs)};
  if (trace.images.empty()) {
    return {Outcome::refused, fmt::format("it did not start under Valgrind ({})\n{}",
                                          status.describe(), abridge(join(logs, ""), 2000))};
  }
  const bool left_early = trace.started > trace.finished;
  try {
    CaseReport report = ruled_report(session, wanted, status);
    if (report.outcome == Outcome::failed && trace.called_exit) return early;
    // It is how children and shells end, but a program by itself only does so in haste.
    if (report.outcome == Outcome::measured && trace.has_quit && trace.images.size() == 1 &&
        session.program.framework == nullptr && !session.program.is_wrapper) {
      return {
          Outcome::refused,
          "it left through _exit, so it may not have run to its end; return from main or, if it "
          "always ends that way, start it with sh -c"};
    }
    if (report.outcome != Outcome::measured || target.region.kind != RegionKind::test)
      return report;
    if (left_early) return early;
    if (trace.started > 0) return report;
    return {Outcome::refused, "the framework never began this test, or its symbols are stripped"};
  } catch (const Error& error) {
    if (left_early) return early;
    return {Outcome::refused, error.what()};
  }
}

}  // namespace grindgate
