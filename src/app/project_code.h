#pragma once

#include "model/audit.h"
#include "model/config.h"
#include "model/results.h"
#include "model/test_request.h"

namespace grindgate {

// The functions in the programs that the results are of, which the config and the request lead to,
// and the repository's source files. What cannot be found becomes one of the listing's gaps.
CodeListing list_project_code(const Config& config, const TestRequest& request,
                              const Results& results);

}  // namespace grindgate
