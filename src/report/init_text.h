#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/audit.h"
#include "model/results.h"

namespace grindgate {

// A test whose two runs differ enough that one would fail against the other.
struct UnsteadyTest {
  // The two values of a metric that differs by more than its limit.
  struct Values {
    const Metric* metric = nullptr;
    double low = 0;
    double high = 0;
  };

  std::string id;
  std::vector<Values> spreads;
};

// A program with a harness of its own, whose functions could be its cases.
struct CaseSuggestion {
  std::string target;
  std::string glob;
  std::size_t functions = 0;
  bool any_is_inlined = false;
};

// The ways to run a new gate.
struct InitHints {
  std::string run_command;
  std::string audit_command;
  std::vector<std::string> cmake_calls;  // none unless CMake built all the programs
  std::string build_command;             // empty if it is not known
  bool needs_meson = false;
  std::string config;     // empty for the default
  std::string directory;  // where `init` ran; empty for the repository's root
};

// What `init` did and found.
struct InitSummary {
  std::string config_path;
  std::string baseline_path;
  std::size_t accepted = 0;
  std::vector<UnsteadyTest> unsteady;
  std::map<std::string, std::string> interpreters;  // by the target that runs each
  std::vector<CaseSuggestion> cases;
  Audit audit;
  InitHints hints;
};

// What a new user should know about the first results: failures, and slow or very small tests.
std::string init_findings(const Results& results);

// All that `init` prints once it has written its files, safe for a CI log.
std::string init_text(const InitSummary& summary, const Results& results);

}  // namespace grindgate
