#include <algorithm>

#include "app/output.h"
#include "app/project.h"
#include "app/use_cases.h"
#include "history/steps.h"
#include "history/timeline.h"
#include "judge/blame.h"
#include "model/sizes.h"
#include "model/test_id.h"
#include "os/child.h"
#include "report/history_text.h"
#include "report/log_safe.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

CommitRange history_range(const Repository& repository, const HistoryRequest& request) {
  constexpr std::size_t default_commits = 10'000;
  if (!request.since) return {.newest = request.ref, .limit = default_commits};
  const auto oldest = resolve_since(repository, *request.since, request.ref);
  if (!oldest) throw bad_input("--since {}: no such tag is before {}", *request.since, request.ref);
  return {.newest = request.ref, .oldest = *oldest};
}

void add_culprits(const Records& records, const History& history, std::vector<Trend>& trends) {
  std::vector<PointOfTest> points;
  std::vector<std::pair<Step*, const Metric*>> steps;
  for (Trend& trend : trends) {
    for (Step& step : trend.steps) {
      if (step.rank >= steps_with_culprits || trend.test->points[step.to].conditions_changed)
        continue;
      points.insert(points.end(), {{trend.test, step.from}, {trend.test, step.to}});
      steps.emplace_back(&step, trend.metric);
    }
  }
  const std::vector<TestResult> tests = tests_at(records, history, points);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto [step, metric] = steps[i];
    const TestResult& after = tests[2 * i + 1];
    if (count_of(*metric, after.counters))
      step->blame = blame_for(*metric, after.counters, after, &tests[2 * i]);
  }
}

fs::path history_page_path(const HistoryRequest& request) {
  if (request.html) return *request.html;
  // This makes the folder with its .gitignore.
  if (!fs::exists(output_path(request.paths))) open_output(request.paths);
  return output_path(request.paths) / "history.html";
}

}  // namespace

ExitCode show_history(const HistoryRequest& request, Console& console) {
  const DeferredInterrupts interrupts;
  const Project project = load_config(request.paths);
  const Repository repository(".");
  const Records records(repository);
  if (records.trees().empty()) {
    throw bad_input(
        "this repository has no history; fetch it with \"grindgate record --fetch\", or start it "
        "with \"grindgate record\"");
  }
  const auto wants = [&](const std::string& id) {
    if (request.patterns.empty()) return !is_setup_id(id);
    return std::ranges::any_of(request.patterns, [&](const std::string& pattern) {
      return pattern_applies(pattern, id) ||
             (!is_setup_id(id) &&
              (pattern == case_of(id) || pattern == without_size(target_of(id))));
    });
  };
  const History history = read_history(records, {history_range(repository, request), wants});
  if (history.recorded == 0) {
    throw bad_input(
        "the history has {}, but none is of the {} up to {}. If the branch was rewritten, record "
        "it again with \"grindgate record --backfill\"",
        counted(records.trees().size(), "record"), counted(history.commits.size(), "commit"),
        request.ref);
  }
  if (history.tests.empty())
    throw bad_input("no recorded test matches {}", join(request.patterns, " or "));

  const std::vector defaults = {&metric_of(Cost::ir), &metric_of(Cost::peak_heap)};
  std::vector<Trend> trends = find_trends(
      history, request.metrics.empty() ? defaults : request.metrics, project.config.budgets);
  if (trends.empty()) throw bad_input("these tests were recorded without that metric");
  add_culprits(records, history, trends);
  const fs::path page = history_page_path(request);
  write_atomically(page, history_page(history, trends));
  console.print(history_text(history, trends, console.terminal()) +
                log_safe(fmt::format("\nWrote {}\n", page.string())));
  return ExitCode::passed;
}

}  // namespace grindgate
