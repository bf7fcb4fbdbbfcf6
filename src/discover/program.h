#pragma once

#include <string>
#include <vector>

#include "frameworks/framework.h"
#include "model/results.h"
#include "model/target.h"

namespace grindgate {

// A target that is fit to be measured, and its tests.
struct Program {
  Target target;  // its first word is the real program's path, and its region is not `automatic`
  const Framework* framework = nullptr;
  bool is_wrapper = false;
  bool forks_at_tests = false;  // the probe can stop the framework after its start-up
  std::string toggle;           // of a function region
  std::vector<Case> cases;      // one without a name for a plain program
  Conditions conditions;
  std::vector<std::string> notices;

  Arguments own_arguments() const { return {target.command.begin() + 1, target.command.end()}; }
};

// Inspects the target, and asks its framework for the list. Refuses with the cause and the remedy.
Program discover(Target target);

}  // namespace grindgate
