#pragma once

#include <string>
#include <vector>

#include "model/audit.h"
#include "model/budgets.h"
#include "model/results.h"

namespace grindgate {

struct AuditInput {
  const Results& results;
  const Results& baseline;
  const Budgets& budgets;
  const CodeListing& code;
  std::vector<std::string> only;     // globs over ids; none selects every test
  std::vector<std::string> product;  // globs over files; without any, their names decide
};

// Finds how much slower the product's code must get for the gate to fail. A function's cost is its
// own and that of the library code that it calls, as in its Site.
Audit audit_gate(const AuditInput& input);

}  // namespace grindgate
