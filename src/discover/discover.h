#pragma once

#include <functional>

#include "discover/workload.h"

namespace grindgate {

using MeasureWorkload = std::function<Results(const Workload&)>;

// The workload that the request names. No test is run.
Workload find_workload(const DiscoveryInput& input);

// Calls `measure` with that workload, while the fixtures that its tests need are set up.
Results with_workload(const DiscoveryInput& input, const MeasureWorkload& measure);
// The same, with `binaries` in place of what binary_workload gives.
Results with_workload(const DiscoveryInput& input, const Workload& binaries,
                      const MeasureWorkload& measure);

}  // namespace grindgate
