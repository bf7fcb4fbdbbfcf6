#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "discover/plan.h"
#include "exec/installation.h"
#include "model/results.h"
#include "profile/code_index.h"

namespace grindgate {

struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  std::optional<double> seconds_left;
};
// It is called from any thread, but never from two at once.
using ProgressHandler = std::function<void(const Progress&)>;

// What all calls of measure() in one command share.
struct ExecContext {
  Installation installation;
  CodeIndex& index;
  int jobs = 1;
  ProgressHandler on_progress;
};

struct Measured {
  std::vector<TestResult> tests;  // in the order given, each with its `profiles` in the folder
  std::vector<std::string> notices;
};

// The program's conditions, with what this machine adds to them.
Conditions conditions_of(const Program& program, const Installation& installation);

// Runs each test under each of its target's tools. Raw profiles go into a new `folder`.
Measured measure(const std::vector<PlannedTest>& tests, const ExecContext& context,
                 const std::filesystem::path& folder);

}  // namespace grindgate
