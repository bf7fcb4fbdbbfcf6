#pragma once

#include <functional>

#include "cli/measuring.h"

namespace grindgate {

// The tests of the CTest build that --ctest names. Runs no test.
Workload ctest_workload(const Project& project, const Options& options);

// The workload that the options name, from CTest or not.
inline Workload workload_for(const Project& project, const Options& options) {
  return options.ctest ? ctest_workload(project, options) : own_workload(project, options);
}

// Calls `measure` with workload_for(), between the set-up and clean-up of CTest's fixtures.
Results with_workload(const Project& project, const Options& options,
                      const std::function<Results(const Workload&)>& measure);

}  // namespace grindgate
