#include "discover/discover.h"

#include "discover/ctest/run.h"

namespace grindgate {

Workload find_workload(const DiscoveryInput& input) {
  const BinarySource* binaries = input.request.binaries();
  return binaries != nullptr ? binary_workload(input, *binaries) : ctest::list_workload(input);
}

Results with_workload(const DiscoveryInput& input,
                      const std::function<Results(const Workload&)>& measure) {
  if (input.request.ctest() != nullptr) return ctest::with_fixtures(input, measure);
  return measure(find_workload(input));
}

}  // namespace grindgate
