#pragma once

#include <optional>
#include <vector>

#include "discover/workload.h"

namespace grindgate {

// The tests and tools that `original` would measure in its workspace, and `current` does not. With
// a shard, they are those that fall into it when tests are split by their ids.
std::vector<LeftOut> find_left_out(const DiscoveryInput& original, const Workload& current,
                                   std::optional<Shard> shard);

}  // namespace grindgate
