#pragma once

#include <string>
#include <vector>

#include "model/config.h"
#include "model/results.h"
#include "model/test_request.h"
#include "os/process.h"

namespace grindgate {

// All that decides which tests there are.
struct DiscoveryInput {
  const Config& config;
  const TestRequest& request;
  const Workspace& workspace;
};

// What a command measures.
struct Workload {
  std::vector<Target> targets;
  Selection selection;                // the ids that its results cover
  std::vector<TestResult> settled;    // tests whose outcome is known without running them
  std::vector<std::string> problems;  // as in Results
};

// The config's target of this name, or else its defaults, with the overrides applied. The command
// is empty.
Target target_named(const DiscoveryInput& input, const std::string& name);

// The config's targets that run this program, which is given by its path.
std::vector<const Target*> targets_running(const DiscoveryInput& input, const std::string& program);

// The build folder that the request names or, if it names no tests at all, those of the config. A
// named folder that the config lists takes the config's selection, unless it has its own.
std::vector<BuildSource> builds_to_measure(const DiscoveryInput& input);

// Whether both name the same folder.
bool is_same_build(const BuildSource& a, const BuildSource& b, const Workspace& workspace);

// The part of the workload that comes from no build folder: the named binaries or, if the request
// names no tests at all, the config's commands. Its filters are the request's, or else the
// config's.
Workload binary_workload(const DiscoveryInput& input);

}  // namespace grindgate
