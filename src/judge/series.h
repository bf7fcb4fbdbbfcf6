#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Judges the growth of each series among the verdict's tests, and updates the exit code. A rule
// with `growth` that cannot be checked becomes a problem. `only` is as for judge().
void judge_series(Verdict& verdict, const Results& results, const Budgets& budgets,
                  const std::vector<std::string>& only);

// The state that follows from the comparisons of a series that could be judged.
TestState state_of(const SeriesVerdict& series);

// The tests of each series in which a test or the class of growth has changed. A baseline must take
// all of them or none, since figures of two versions of the code would show a false class.
std::set<std::string> tests_of_changed_series(const Results& results, const Results& baseline,
                                              const Budgets& budgets);

}  // namespace grindgate
