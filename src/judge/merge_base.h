#pragma once

#include "model/budgets.h"
#include "model/verdict.h"

namespace grindgate {

// Completes a verdict whose baseline is `base`, the results of the merge base. A test that went
// wrong there would pass as new: it becomes an error, unless no budget needs the comparison. The
// base's problems and notices become the verdict's.
void account_for_base(Verdict& verdict, const Results& base, const Budgets& budgets);

}  // namespace grindgate
