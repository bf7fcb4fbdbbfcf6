#pragma once

#include <functional>

#include "discover/workload.h"

namespace grindgate {

// The workload that the request names. No test is run.
Workload find_workload(const DiscoveryInput& input);

// Calls `measure` with that workload, while the fixtures that its tests need are set up.
Results with_workload(const DiscoveryInput& input,
                      const std::function<Results(const Workload&)>& measure);

}  // namespace grindgate
