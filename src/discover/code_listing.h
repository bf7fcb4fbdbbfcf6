#pragma once

#include <vector>

#include "discover/workload.h"
#include "model/audit.h"
#include "profile/code_index.h"

namespace grindgate {

// The project's functions in the targets' programs and libraries, by their debug information. Their
// names and files are spelt as in the results. `sources` is left empty.
CodeListing list_code(const std::vector<Target>& targets, const Workspace& workspace,
                      CodeIndex& index);

}  // namespace grindgate
