#pragma once

#include <vector>

#include "model/config.h"
#include "model/results.h"
#include "model/test_request.h"
#include "report/init_text.h"

namespace grindgate {

// The programs that were measured as one test, although they have functions that look like cases.
std::vector<CaseSuggestion> suggest_cases(const Config& config, const TestRequest& request,
                                          const Results& results);

}  // namespace grindgate
