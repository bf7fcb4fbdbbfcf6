#include "history/search.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace grindgate {

Bracket bisect_range(Bracket bracket,
                     const std::function<std::optional<bool>(std::size_t)>& is_bad) {
  std::vector<std::size_t> open(bracket.bad - bracket.good - 1);
  std::iota(open.begin(), open.end(), bracket.good + 1);
  std::vector<std::size_t> unknown;
  while (!open.empty()) {
    // Commits that do not build come in runs, so this aims at the middle of the longest stretch
    // without one that is known.
    std::vector<std::size_t> edges = {bracket.good, bracket.bad};
    std::ranges::copy_if(unknown, std::back_inserter(edges),
                         [&](std::size_t i) { return i > bracket.good && i < bracket.bad; });
    std::ranges::sort(edges);
    std::size_t longest = 0;
    for (std::size_t i = 1; i + 1 < edges.size(); ++i) {
      if (edges[i + 1] - edges[i] > edges[longest + 1] - edges[longest]) longest = i;
    }
    const std::size_t middle = std::midpoint(edges[longest], edges[longest + 1]);
    const std::size_t next = std::ranges::min(
        open, {}, [&](std::size_t i) { return std::max(i, middle) - std::min(i, middle); });
    if (const auto bad = is_bad(next)) {
      (*bad ? bracket.bad : bracket.good) = next;
    } else {
      unknown.push_back(next);
    }
    std::erase_if(open,
                  [&](std::size_t i) { return i == next || i < bracket.good || i > bracket.bad; });
  }
  return bracket;
}

}  // namespace grindgate
