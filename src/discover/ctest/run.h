#pragma once

#include <functional>

#include "discover/workload.h"

// These take a request whose source is CTest.
namespace grindgate::ctest {

// The workload of the build's tests. No test is run.
Workload list_workload(const DiscoveryInput& input);

// Sets up the fixtures that the tests need, calls `measure`, and cleans the fixtures up.
Results with_fixtures(const DiscoveryInput& input,
                      const std::function<Results(const Workload&)>& measure);

}  // namespace grindgate::ctest
