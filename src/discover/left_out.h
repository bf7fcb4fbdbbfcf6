#pragma once

#include <optional>
#include <string>
#include <vector>

#include "discover/workload.h"

namespace grindgate {

struct LeftOutTests {
  std::vector<LeftOut> tests;
  std::vector<std::string>
      errors;  // what kept the original tests, or some of them, from being listed
};

// The tests and tools that `original` would measure in its workspace, and `current` does not. With
// a shard, they are those that fall into it when tests are split by their ids and the series of
// `budgets`.
LeftOutTests find_left_out(const DiscoveryInput& original, const Workload& current,
                           std::optional<Shard> shard, const Budgets& budgets);

}  // namespace grindgate
