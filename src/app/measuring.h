#pragma once

#include <string>
#include <vector>

#include "app/options.h"
#include "app/output_folder.h"
#include "app/project.h"
#include "model/results.h"
#include "model/target.h"

namespace grindgate {

// What a command measures, and the ids that its results speak for.
struct Workload {
  std::vector<Target> targets;
  Selection selection;
  std::vector<TestResult> settled;    // tests whose outcome is known without running them
  std::vector<std::string> problems;  // as in Results, as are notices
  std::vector<std::string> notices;
};

// The config's settings for a target of this name, or its defaults, with the flags applied. The
// command is empty.
Target target_named(const Project& project, const Options& options, const std::string& name);

// The binaries on the command line, or else the config's targets. Ignores --ctest.
Workload own_workload(const Project& project, const Options& options);

// Measures the workload with progress on stderr, and again any test that breaks a budget against
// `project.baseline`. Raw profiles go into `out`. `root` is the folder that source paths are made
// relative to; empty for the repository around the current directory.
Results measure_workload(const Project& project, const Options& options, const Workload& workload,
                         OutputFolder& out, const std::string& root = "");

}  // namespace grindgate
