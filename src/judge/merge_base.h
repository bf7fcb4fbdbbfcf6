#pragma once

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Completes a verdict whose baseline is `base`, the results of the merge base. A test that could
// not be measured there would otherwise pass as new, so it becomes an error if one of its budgets
// needs the comparison. The problems and notices of `base` are added to the verdict.
void account_for_base(Verdict& verdict, const Results& results, const Results& base,
                      const Budgets& budgets);

}  // namespace grindgate
