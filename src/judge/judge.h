#pragma once

#include <string>
#include <vector>

#include "model/budgets.h"
#include "model/results.h"
#include "model/verdict.h"

namespace grindgate {

// Holds the results to the budgets and to the baseline, which may be null. The verdict points into
// both. If `only` has patterns, tests that match none are left out. `review` and `accept_command`
// stay empty.
Verdict judge(const Results& results, const Results* baseline, const Budgets& budgets,
              const std::vector<std::string>& only = {});

// Whether a measured test breaks a limit that fails or warns, so that another run could clear it.
// Where `runs` is filled, each metric is judged on its best run.
bool over_budget(const TestResult& test, const Results* baseline, const Budgets& budgets);

// Adds a problem of the whole run, and brings the exit code and the headline into line with it.
void add_problem(Verdict& verdict, ExitCode code, std::string problem);

}  // namespace grindgate
