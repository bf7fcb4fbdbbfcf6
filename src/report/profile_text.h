#pragma once

#include <optional>
#include <string>

#include "model/detail.h"
#include "model/results.h"
#include "report/reports.h"

namespace grindgate {

// What `grindgate show` prints about one test. `folder` is the path of its profiles. Without
// `detail`, it has only what the results hold.
std::string profile_report(const TestResult& test, const std::optional<Detail>& detail,
                           const std::string& folder, const Terminal& terminal);

}  // namespace grindgate
