#pragma once

#include <string>
#include <vector>

#include "exec/session.h"
#include "exec/trace.h"
#include "frameworks/framework.h"
#include "os/process.h"

namespace grindgate {

// All that is known about one run of a test once its processes have ended.
struct TestRun {
  SessionPlan plan;
  Case test_case;
  ExitStatus status;
  TestEvents events;
  std::size_t image_count = 0;    // with a framework's fork servers; 0 if the probe never started
  std::string output;             // what it printed
  bool output_is_cut = false;     // the middle of that was dropped
  std::vector<std::string> logs;  // Valgrind's messages, for each process
  std::string report;             // the framework's own, if it wrote one
};

// Whether the test passed, ran to its end and was the only one that ran. If not, the cause.
CaseReport outcome_of(const TestRun& run);

// The report on a case of a C harness that the program passed without reaching.
CaseReport never_run(const SessionPlan& plan);

// Whether the test passed or skipped itself, going only by its exit status, its output and the
// framework's report. This is all that is known about a run without Valgrind.
bool passed_natively(const TestRun& run);

// Reasons to doubt the figures of a test that passed, as in TestResult::warnings.
std::vector<std::string> warnings_of(const TestRun& run);

// Whether CTest would skip or fail a test of the program that printed this.
bool matches_skip_or_fail_pattern(const SessionPlan& plan, const std::string& output);

// How much of a program's output to keep, which is more if CTest's patterns are searched in it.
std::size_t output_limit_for(const ExitRules& rules);

}  // namespace grindgate
