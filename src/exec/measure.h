#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cache/recorder.h"
#include "discover/plan.h"
#include "exec/installation.h"
#include "model/results.h"
#include "profile/code_index.h"

namespace grindgate {

struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  std::optional<double> seconds_left;
  std::string running;  // the id of a test that is running, if any is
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

// Which tests are worth finishing before the others. Either function may be empty.
struct Urgency {
  std::function<bool(const PlannedTest&)> goes_first;
  // Whether one run under one tool suggests that its test fails. The run has only its id, outcome,
  // counters and parameter. It is called from any thread, but never from two at once.
  std::function<bool(const TestResult&)> is_suspect;
  // Finishing some tests first means starting their programs once more. Unless this is set, that
  // happens only if much other work is waiting.
  bool at_any_cost = false;
};

struct FinishedTest {
  std::size_t index = 0;  // in the list of tests that was given
  TestResult result;      // with its `profiles` in the folder
  Recordings recordings;  // empty unless the inputs are recorded
};

// Runs each test under each of its target's tools. Raw profiles go into a new `folder`.
class Measurement {
 public:
  Measurement(std::vector<PlannedTest> tests, const ExecContext& context,
              const std::filesystem::path& folder, bool records_inputs);
  ~Measurement();

  // Runs until the tests that go first are finished, or a suspect is, or else all are. Returns the
  // tests that were finished meanwhile, in order. Nothing runs between two calls.
  std::vector<FinishedTest> run(const Urgency& urgency);
  std::vector<std::string> notices() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A whole Measurement in one step.
Measured measure(const std::vector<PlannedTest>& tests, const ExecContext& context,
                 const std::filesystem::path& folder);

}  // namespace grindgate
