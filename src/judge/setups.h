#pragma once

#include <string>
#include <vector>

#include "judge/whole_run.h"
#include "model/verdict.h"

namespace grindgate {

// Fills in the verdict's set-ups, and adds a notice for each that could not be checked. `only` is
// as for judge().
void judge_setups(Verdict& verdict, const Results& results, const Results* baseline,
                  const Matching& matching, const Comparability& comparable, const Budgets& budgets,
                  const std::vector<std::string>& only);

}  // namespace grindgate
