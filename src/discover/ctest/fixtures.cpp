#include "discover/ctest/fixtures.h"

#include <map>
#include <set>

namespace grindgate::ctest {
namespace {

using Indexes = std::vector<std::size_t>;
using Index = std::map<std::string, Indexes>;

// Puts each test after those of `wanted` that it depends on.
Indexes in_order(const std::vector<Entry>& tests, Index& by_name, std::set<std::size_t> wanted) {
  Indexes order;
  const auto place = [&](const auto& self, std::size_t test) -> void {
    if (wanted.erase(test) == 0) return;
    for (const std::string& name : tests[test].after) {
      for (const std::size_t earlier : by_name[name]) self(self, earlier);
    }
    order.push_back(test);
  };
  while (!wanted.empty()) place(place, *wanted.begin());
  return order;
}

}  // namespace

RunOrder run_order(const std::vector<Entry>& tests, const std::vector<bool>& selected,
                   const Indexes& measured) {
  Index by_name;
  Index set_ups;
  Index clean_ups;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (tests[i].disabled) continue;
    by_name[tests[i].name].push_back(i);
    for (const std::string& fixture : tests[i].sets_up) set_ups[fixture].push_back(i);
    for (const std::string& fixture : tests[i].cleans_up) clean_ups[fixture].push_back(i);
  }

  std::set<std::size_t> before;
  std::set<std::size_t> after;
  Indexes pending = measured;
  const auto add = [&](std::set<std::size_t>& phase, std::size_t test) {
    if (phase.insert(test).second) pending.push_back(test);
  };
  while (!pending.empty()) {
    const Entry& test = tests[pending.back()];
    pending.pop_back();
    for (const std::string& fixture : test.needs) {
      for (const std::size_t set_up : set_ups[fixture]) add(before, set_up);
      for (const std::size_t clean_up : clean_ups[fixture]) add(after, clean_up);
    }
    // A clean-up depends on every test that uses its fixture, and always comes last anyway.
    if (!test.cleans_up.empty()) continue;
    for (const std::string& name : test.after) {
      for (const std::size_t earlier : by_name[name]) {
        if (selected[earlier] && tests[earlier].cleans_up.empty()) add(before, earlier);
      }
    }
  }
  return {in_order(tests, by_name, before), in_order(tests, by_name, after)};
}

}  // namespace grindgate::ctest
