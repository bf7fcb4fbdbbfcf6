#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/requests.h"
#include "cli/flags.h"

namespace grindgate {

// The flags that every command takes.
void add_project_flags(Flags& flags, ProjectPaths& paths, std::vector<std::string>& filters);
// The paths among them as they were typed, even if parsing failed.
ProjectPaths typed_paths(const Flags& flags);

// The flags that choose and measure tests, and those of add_project_flags. Call the result after
// parsing: it checks that the flags fit together, and returns the request.
std::function<MeasureRequest()> add_measure_flags(Flags& flags, ProjectPaths& paths);

void add_report_flags(Flags& flags, ReportRequest& request);

}  // namespace grindgate
