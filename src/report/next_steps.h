#pragma once

#include <string>
#include <vector>

#include "model/verdict.h"

namespace grindgate {

struct NextStep {
  std::string label;    // when to run the command or, without one, what to do
  std::string command;  // may be empty
};

// What the user can do about a missing test. It is empty for a test in any other state, and where
// the test's cause already says what to do.
std::vector<NextStep> steps_for_missing(const TestVerdict& test, const Verdict& verdict);

}  // namespace grindgate
