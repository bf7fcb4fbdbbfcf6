#include "store/accept.h"
#include "app/output.h"
#include "app/project.h"
#include "app/use_cases.h"
#include "judge/judge.h"
#include "judge/series.h"
#include "model/selection.h"
#include "model/series.h"
#include "report/accept_text.h"
#include "store/baseline_file.h"
#include "store/rename.h"
#include "util/glob.h"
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

// Figures from two versions of the code would give a series a false class of growth.
void check_series_stay_whole(const Acceptance& done, const Results& results,
                             const std::vector<std::string>& filters, const Budgets& budgets) {
  const std::set<std::string> updated(done.updated.begin(), done.updated.end());
  const auto is_updated = [&](const std::string& id) { return updated.contains(id); };
  const auto is_left_out = [&](const std::string& id) {
    return !is_selected(results, id) || (!filters.empty() && !glob_match_any(filters, id));
  };
  for (const Series& series : find_series(done.baseline, budgets)) {
    const std::vector<std::string> ids = series.ids();
    if (std::ranges::any_of(ids, is_updated) && std::ranges::any_of(ids, is_left_out)) {
      throw refusal(
          "nothing was accepted, since that would update only a part of the series {}; "
          "run and accept all of it, with --filter {}",
          series.id, shell_command({glob_of_series(series.id)}));
    }
  }
}

}  // namespace

ExitCode accept_into_baseline(const AcceptRequest& request, Console& console) {
  const Results results = results_to_accept(request.results, console);
  const Project project = load_config(request.results.paths, architecture_of(results));
  const Budgets& budgets = project.config.budgets;
  std::set<std::string> in_changed_series;
  ChangeTest only_if;
  if (request.mode.value_or(project.config.accept) == AcceptMode::changed) {
    only_if = [&](const TestResult& test, const TestResult& entry) {
      return in_changed_series.contains(test.id) || has_changed(test, entry, budgets);
    };
  }
  const Acceptance done = update_baseline(project.baseline_path, [&](Results baseline) {
    if (only_if) in_changed_series = tests_of_changed_series(results, baseline, budgets);
    Acceptance accepted =
        accept_results(results, std::move(baseline), request.results.filters, only_if);
    check_series_stay_whole(accepted, results, request.results.filters, budgets);
    return accepted;
  });

  std::vector<std::string> over_ceiling;
  for (const auto* ids : {&done.added, &done.updated, &done.unchanged}) {
    for (const std::string& id : *ids) {
      if (over_budget(*find_test_or_setup(results, id), nullptr, budgets))
        over_ceiling.push_back(id);
    }
  }
  console.print(acceptance_text(done, results, project.baseline_path, over_ceiling));
  return ExitCode::passed;
}

ExitCode rename_in_baseline(const RenameRequest& request, Console& console) {
  const Project project = load_config(request.paths);
  if (!std::filesystem::exists(project.baseline_path))
    throw bad_input("the baseline {} does not exist", project.baseline_path.string());
  const Acceptance done = update_baseline(project.baseline_path, [&](const Results& baseline) {
    return rename_entries(baseline, request.from, request.to);
  });
  console.print(rename_text(done, project.baseline_path));
  return ExitCode::passed;
}

}  // namespace grindgate
