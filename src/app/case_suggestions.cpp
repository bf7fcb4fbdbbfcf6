#include "app/case_suggestions.h"

#include "discover/discover.h"
#include "discover/functions.h"
#include "discover/plan.h"
#include "model/selection.h"

namespace grindgate {

std::vector<CaseSuggestion> suggest_cases(const Config& config, const TestRequest& request,
                                          const Results& results) {
  const Workspace workspace;
  Workload workload = find_workload({config, request, workspace});
  std::erase_if(workload.targets, [&](const Target& target) {
    const TestResult* whole = find_test(results, target.name);
    return whole == nullptr || whole->outcome != Outcome::measured;
  });
  const Plan plan = make_plan(workload, workspace, nullptr);
  std::vector<CaseSuggestion> suggestions;
  for (const Program& program : plan.programs) {
    const TestLikeFunctions found = find_test_like_functions(Binary(program.target));
    if (!found.names.empty())
      suggestions.push_back(
          {program.target.name, found.glob, found.names.size(), found.any_is_inlined});
  }
  return suggestions;
}

}  // namespace grindgate
