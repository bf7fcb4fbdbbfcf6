#pragma once

#include <string>
#include <vector>

#include "model/budgets.h"
#include "model/results.h"
#include "model/verdict.h"

namespace grindgate {

// Compares the results with the budgets and with the baseline, which may be null. The verdict
// points into the results and the baseline. If `only` has patterns, tests that match none of them
// are left out. The caller fills in `review` and `accept_command`.
Verdict judge(const Results& results, const Results* baseline, const Budgets& budgets,
              const std::vector<std::string>& only = {});

// Whether a measured test exceeds a limit, whether that fails the gate or only warns. If `runs` is
// filled, each metric is judged on its best run.
bool over_budget(const TestResult& test, const Results* baseline, const Budgets& budgets);

// Whether one run of a test cost far less than the baseline. If other runs did not, they are the
// ones that are judged, so their figures and profiles are the ones to keep.
bool took_cheaper_path(const TestResult& run, const Results* baseline);

// Whether a report would call a measured test anything but unchanged against this entry.
bool has_changed(const TestResult& test, const TestResult& entry, const Budgets& budgets);

// Sorts the tests and sets the exit code again, after the states of some have been edited.
void update_outcome(Verdict& verdict);

// Adds a problem and sets the exit code to `code`, unless it is `bad_input` already.
void add_problem(Verdict& verdict, ExitCode code, Problem problem);

// Whether "grindgate accept" is worth suggesting: a test is new or removed, cannot be compared, or
// has a metric that changed without exceeding a ceiling.
bool accepting_helps(const Verdict& verdict);

}  // namespace grindgate
