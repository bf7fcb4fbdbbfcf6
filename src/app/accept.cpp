#include "app/output.h"
#include "app/project.h"
#include "app/use_cases.h"
#include "judge/judge.h"
#include "model/selection.h"
#include "report/commands_text.h"
#include "store/baseline_file.h"
#include "util/text.h"

namespace grindgate {
namespace {

Results results_to_accept(const ResultsRequest& request, Console& console) {
  StoredResults stored = load_and_announce(request, console);
  // The shard that was just run here can be accepted by itself, like a filtered run.
  if (request.places.empty()) return std::move(stored.parts[0].results);
  Joined joined = join_stored(std::move(stored));
  if (!joined.errors.empty()) throw refusal("nothing was accepted: {}", join(joined.errors, "\n"));
  return std::move(joined.results);
}

}  // namespace

ExitCode accept_into_baseline(const ResultsRequest& request, Console& console) {
  const Project project = load_config(request.paths);
  const Results results = results_to_accept(request, console);
  const Acceptance done = accept_into(project.baseline_path, results, request.filters);

  std::vector<std::string> over_ceiling;
  for (const auto* ids : {&done.added, &done.updated, &done.unchanged}) {
    for (const std::string& id : *ids) {
      if (over_budget(*find_test(results, id), nullptr, project.config.budgets))
        over_ceiling.push_back(id);
    }
  }
  console.print(acceptance_text(done, results, project.baseline_path, over_ceiling));
  return ExitCode::passed;
}

}  // namespace grindgate
