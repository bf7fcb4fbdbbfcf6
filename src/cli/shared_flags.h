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

// The flags that name programs or a build folder. Call the result after parsing: it checks that the
// flags fit together, and returns the source.
std::function<TestSource()> add_source_flags(Flags& flags);
// The same with the flags that say how to measure, and those of add_project_flags.
std::function<MeasureRequest()> add_measure_flags(Flags& flags, ProjectPaths& paths);

// The result is filled in by parsing.
const std::optional<std::string>& add_cache_flag(Flags& flags);

// The metric that --metric names. Throws an Error that lists the keys if there is none.
const Metric* metric_named(const std::string& key);

void add_report_flags(Flags& flags, ReportRequest& request);

}  // namespace grindgate
