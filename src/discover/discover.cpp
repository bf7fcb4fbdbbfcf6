#include "discover/discover.h"

#include <algorithm>

#include "discover/ctest/run.h"
#include "util/error.h"

namespace grindgate {
namespace {

void check_sizes_apply(const DiscoveryInput& input) {
  const BinarySource* source = input.request.binaries();
  const auto has_sizes = [](const Target& target) { return !target.sizes.empty(); };
  if (input.request.overrides.sizes && (source == nullptr || source->binaries.empty()) &&
      std::ranges::none_of(input.config.targets, has_sizes))
    throw bad_input("--sizes needs a binary, or a target with \"sizes\" in the config");
}

}  // namespace

Workload find_workload(const DiscoveryInput& input) {
  check_sizes_apply(input);
  const BinarySource* binaries = input.request.binaries();
  return binaries != nullptr ? binary_workload(input, *binaries) : ctest::list_workload(input);
}

Results with_workload(const DiscoveryInput& input,
                      const std::function<Results(const Workload&)>& measure) {
  check_sizes_apply(input);
  if (input.request.ctest() != nullptr) return ctest::with_fixtures(input, measure);
  return measure(find_workload(input));
}

}  // namespace grindgate
