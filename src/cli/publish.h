#pragma once

#include "base/error.h"
#include "cli/options.h"
#include "cli/output_folder.h"
#include "cli/project.h"
#include "model/results.h"

namespace grindgate {

// Judges the results, writes results.json and the reports, prints the console report and gives the
// exit code. `only` is as for judge().
ExitCode publish(const Project& project, const Options& options, const Results& results,
                 OutputFolder& out, const std::vector<std::string>& only = {});

}  // namespace grindgate
