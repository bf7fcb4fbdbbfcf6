#include "judge/left_out.h"

namespace grindgate {

void mark_left_out(std::vector<TestVerdict>& tests, const LeftOut& entry, Severity on_missing) {
  const bool fails = on_missing == Severity::fail;
  const auto mark = [&](TestVerdict& test) {
    test.state = TestState::missing;
    test.cause = LeftOutByConfig{lost_tools(entry)};
    test.fails = fails;
  };
  const std::string prefix = entry.id + "::";
  const bool covers_cases = !entry.whole && entry.id == target_of(entry.id);
  bool is_listed = false;
  for (TestVerdict& test : tests) {
    if (test.id != entry.id && !(covers_cases && test.id.starts_with(prefix))) continue;
    is_listed = true;
    const bool is_worse = test.state == TestState::error || test.state == TestState::regressed ||
                          (test.state == TestState::warned && !fails);
    if (!is_worse) mark(test);
  }
  if (!is_listed) mark(tests.emplace_back(TestVerdict{.id = entry.id}));
}

}  // namespace grindgate
