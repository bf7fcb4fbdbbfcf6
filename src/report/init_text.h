#pragma once

#include <string>
#include <vector>

#include "model/results.h"
#include "model/test_request.h"

namespace grindgate {

// What `init` did.
struct InitSummary {
  std::string config_path;
  std::string baseline_path;
  std::size_t accepted = 0;
  std::vector<std::string> unsteady;
  std::string run_command;  // the shell command that runs the gate
};

// What a new user should know about the first results: failures, and slow or very small tests.
std::string init_findings(const Results& results, const std::vector<std::string>& unsteady);

// All that `init` prints once it has written its files, safe for a CI log.
std::string init_text(const InitSummary& summary, const TestRequest& request,
                      const Results& results);

}  // namespace grindgate
