#pragma once

#include <string>
#include <vector>

#include "frameworks/framework.h"
#include "model/results.h"
#include "model/target.h"
#include "os/process.h"

namespace grindgate {

// A target that can be measured, and its tests.
struct Program {
  // Its paths are absolute, its `env` is complete, and its region is not `automatic`.
  Target target;
  const Framework* framework = nullptr;
  bool is_wrapper = false;      // a script or a shell
  bool forks_at_tests = false;  // the probe can stop the framework after its start-up
  std::string toggle;           // for a function region, the value of --toggle-collect
  std::vector<Case> cases;      // without a framework, one for each input, or one without a name
  std::uint64_t size = 0;       // the one of its target's `sizes` that it runs at, if any
  const Program* setup_of = nullptr;  // the program whose set-up this one measures, if any
  Conditions conditions;
  std::vector<std::string> notices;
  std::string heap_warning;  // applies to each of its tests, unless it is empty
  std::string warning;       // the same, under any tool

  bool has_named_cases() const { return framework != nullptr || !target.inputs.empty(); }
  bool selects_only_in_probe() const {
    return framework != nullptr && framework->selection == CaseSelection::only_in_probe;
  }
  Arguments own_arguments() const { return {target.command.begin() + 1, target.command.end()}; }
};

// Inspects the target's program, and asks its framework for the list of cases. If it cannot be
// measured, throws an Error with the cause and the remedy.
Program inspect(Target target, const Workspace& workspace);

}  // namespace grindgate
