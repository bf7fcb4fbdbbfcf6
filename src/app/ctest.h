#pragma once

#include <functional>

#include "app/measuring.h"

namespace grindgate {

// The workload that the options name, from CTest or not. Runs no test.
Workload workload_for(const Project& project, const Options& options);

// Calls `measure` with workload_for(), between the set-up and clean-up of CTest's fixtures.
Results with_workload(const Project& project, const Options& options,
                      const std::function<Results(const Workload&)>& measure);

}  // namespace grindgate
