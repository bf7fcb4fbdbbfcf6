#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace grindgate {

// The places in a line of commits between which a limit was first broken. They are neighbours,
// unless nothing is known of the commits between them.
struct Bracket {
  std::size_t good = 0;
  std::size_t bad = 0;

  bool operator==(const Bracket&) const = default;
};

// Narrows the bracket by bisection.  `is_bad` is called at most once for a commit, and returns
// nothing if it cannot tell.
Bracket bisect_range(Bracket bracket,
                     const std::function<std::optional<bool>(std::size_t)>& is_bad);

}  // namespace grindgate
