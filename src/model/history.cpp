#include "model/history.h"

#include <algorithm>

namespace grindgate {

bool same_conditions(const Conditions& a, const Conditions& b) {
  const auto invocation = [](const Conditions& one) {
    const auto found = one.context.find(std::string(invocation_key));
    return found != one.context.end() ? found->second : "";
  };
  return a.settings == b.settings && a.toolchain == b.toolchain && invocation(a) == invocation(b);
}

PackedCounters::PackedCounters(const Counters& counters) {
  for (const auto& [counter, count] : counters)
    counts_.at(static_cast<std::size_t>(counter)) = count + 1;
}

Counters PackedCounters::unpacked() const {
  Counters counters;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i] > 0) counters.emplace_hint(counters.end(), Counter(i), counts_[i] - 1);
  }
  return counters;
}

const TestHistory* History::find(const std::string& id) const {
  const auto found = std::ranges::lower_bound(tests, id, {}, &TestHistory::id);
  return found != tests.end() && found->id == id ? &*found : nullptr;
}

std::vector<AcceptTrailer> History::accepts_at(const TestHistory& test, std::size_t point) const {
  std::vector<AcceptTrailer> accepts;
  const std::size_t last = test.points.at(point).commit;
  for (std::size_t i = point > 0 ? test.points[point - 1].commit + 1 : last; i <= last; ++i)
    accepts.insert(accepts.end(), commits[i].accepts.begin(), commits[i].accepts.end());
  return accepts;
}

}  // namespace grindgate
