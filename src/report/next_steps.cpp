#include "report/next_steps.h"

#include <variant>

namespace grindgate {

std::vector<NextStep> steps_for_missing(const TestVerdict& test, const Verdict& verdict) {
  if (test.state != TestState::missing || !test.cause) return {};
  if (std::holds_alternative<TestSkipped>(*test.cause))
    return {{"Make it run again, or delete the test if it is no longer wanted.", ""}};
  if (std::holds_alternative<LeftOutByConfig>(*test.cause))
    return {{"If that is not intended, restore the config's targets, filters and tools.", ""}};
  if (!std::holds_alternative<TestRemoved>(*test.cause)) return {};
  std::vector<NextStep> steps = {
      {"If it should still run, check that it is built, and that it is not disabled.", ""}};
  if (!verdict.accept_command.empty())
    steps.push_back({"If it was removed on purpose", verdict.accept_command});
  return steps;
}

}  // namespace grindgate
