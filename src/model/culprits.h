#pragma once

#include <cstdint>

#include "model/verdict.h"

namespace grindgate {

// Whether `part` is a tenth of `total` or more, in the same direction.
inline bool is_significant(std::int64_t part, std::int64_t total) {
  return total < 0 ? part * 10 <= total : part * 10 >= total;
}

// The first row, unless it is known to explain less than a tenth of a change.
inline const Culprit* first_culprit(const Blame& blame) {
  if (blame.culprits.empty()) return nullptr;
  const Culprit& first = blame.culprits.front();
  return !blame.of_change || is_significant(first.change, blame.total) ? &first : nullptr;
}

// Whether a site is large enough to hold a growth, while a cut-off hides its size before. Such
// sites come first, the largest first, in a blame that has no first culprit.
inline bool is_suspect(const Blame& blame, const Culprit& culprit) {
  return blame.of_change && blame.total > 0 && !culprit.before &&
         is_significant(static_cast<std::int64_t>(culprit.after.value_or(0)), blame.total);
}

}  // namespace grindgate
