#include "profile/system_calls.h"

#include <algorithm>

namespace grindgate {

void recount_system_calls(CallProfile& profile, CodeIndex& index) {
  for (CalledFunction& function : profile.functions) {
    // Code that ran while counting was off is in the profile only for its system calls.
    std::erase_if(function.positions,
                  [](const auto& entry) { return amount_of(entry.second.cost, Cost::ir) == 0; });
    const std::vector<std::uint64_t>& addresses = index.system_calls_in(*function.object);
    std::uint64_t& total = function.self[static_cast<std::size_t>(Counter::sysCount)] = 0;
    for (auto& [position, totals] : function.positions) {
      if (position.callee != nullptr) continue;
      const bool is_system_call = std::ranges::binary_search(addresses, position.address);
      total += totals.cost[static_cast<std::size_t>(Cost::syscalls)] =
          is_system_call ? amount_of(totals.cost, Cost::ir) : 0;
    }
  }
}

}  // namespace grindgate
