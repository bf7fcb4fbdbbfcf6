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

// The workload of the named binaries or, if there are none, of the config's targets.
Workload binary_workload(const DiscoveryInput& input, const BinarySource& source);

}  // namespace grindgate
