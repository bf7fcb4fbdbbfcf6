#pragma once

#include "base/error.h"
#include "cli/options.h"
#include "cli/output_folder.h"
#include "cli/project.h"
#include "model/results.h"
#include "model/verdict.h"

namespace grindgate {

// The project's verdict on the results, with its accept command, and with exit 2 where a named
// baseline is missing. `only` is as for judge().
Verdict verdict_on(const Project& project, const Options& options, const Results& results,
                   const std::vector<std::string>& only = {});

// Writes results.json and the reports, prints the console report and gives the exit code.
ExitCode publish(const Verdict& verdict, const Results& results, OutputFolder& out);

inline ExitCode publish(const Project& project, const Options& options, const Results& results,
                        OutputFolder& out) {
  return publish(verdict_on(project, options, results), results, out);
}

}  // namespace grindgate
