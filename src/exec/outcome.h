#pragma once

#include <string>
#include <vector>

#include "exec/session.h"
#include "exec/trace.h"
#include "frameworks/framework.h"
#include "os/process.h"

namespace grindgate {

// All that is known about one run of a test once its processes have ended.
struct TestRun {
  SessionPlan plan;
  Case test_case;
  ExitStatus status;
  TestEvents events;
  std::size_t image_count = 0;    // with the fork servers; 0 if the probe never started
  std::string output;             // what it printed
  bool output_is_cut = false;     // the middle of that was dropped
  std::vector<std::string> logs;  // Valgrind's messages, for each process
  std::string report;             // the framework's own, if it wrote one
};

// Whether the test passed, ran to its end and was the only one that ran. If not, the cause.
CaseReport outcome_of(const TestRun& run);

}  // namespace grindgate
