#pragma once

#include <cstdint>
#include <string_view>

#include "model/verdict.h"

namespace grindgate {

// Stands in a blame of the peak heap for the allocator's headers and padding. It is never first.
inline constexpr std::string_view allocator_overhead_name = "(allocator overhead)";

// Whether `part` is a tenth of `total` or more, in the same direction.
inline bool is_significant(std::int64_t part, std::int64_t total) {
  return total < 0 ? part * 10 <= total : part * 10 >= total;
}

// The function to blame. Returns null if no function is known to explain a tenth of the change.
inline const Culprit* first_culprit(const Blame& blame) {
  if (blame.culprits.empty()) return nullptr;
  const Culprit& first = blame.culprits.front();
  return !blame.of_change || is_significant(first.change, blame.total) ? &first : nullptr;
}

// A suspect is a function that is now costly enough to explain an increase, but whose earlier cost
// is unknown because it was below the baseline's cut-off. If a blame has no first culprit, its
// suspects are listed first, from the largest down.
inline bool is_suspect(const Blame& blame, const Culprit& culprit) {
  return blame.of_change && blame.total > 0 && !culprit.before &&
         is_significant(static_cast<std::int64_t>(culprit.after.value_or(0)), blame.total);
}

}  // namespace grindgate
