#pragma once

#include <string>

#include "model/budgets.h"
#include "model/history.h"
#include "model/verdict.h"

namespace grindgate {

struct DriftInput {
  const History& history;         // from where drift is counted, up to the commit before the change
  std::string since;              // as in the config
  bool baseline_is_base = false;  // the baseline's figures are those of the history's last commit
};

// Whether a rule limits the drift of a test that the verdict has figures for.
bool limits_drift(const Verdict& verdict, const Budgets& budgets);

// Fails the tests whose drift is over their `max_drift` if the change adds to it, and adds a notice
// for other large drifts. It also fills in the trend of each metric that moved.
void judge_drift(Verdict& verdict, const Results& results, const Budgets& budgets,
                 const DriftInput& input);

}  // namespace grindgate
