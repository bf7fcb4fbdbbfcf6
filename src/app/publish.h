#pragma once

#include "app/options.h"
#include "app/output_folder.h"
#include "app/project.h"
#include "model/results.h"
#include "util/error.h"

namespace grindgate {

// Judges the results, writes results.json and the reports, prints the console report and gives the
// exit code. `only` is as for judge().
ExitCode publish(const Project& project, const Options& options, const Results& results,
                 OutputFolder& out, const std::vector<std::string>& only = {});

}  // namespace grindgate
