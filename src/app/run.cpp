#include "app/invocation.h"
#include "app/measure.h"
#include "app/measure_commit.h"
#include "app/output.h"
#include "app/publish.h"
#include "app/recorded_base.h"
#include "app/use_cases.h"
#include "history/exchange.h"
#include "os/child.h"
#include "report/cdash.h"
#include "store/json.h"

namespace grindgate {
namespace {

// Where nothing can be built, origin's history is worth a try.
RecordedBase recorded_or_fetched(const Repository& repository, const std::string& commit,
                                 const MergeBaseRequest& against, const Project& project,
                                 const MeasureRequest& request) {
  RecordedBase base = find_recorded_base(repository, commit, project, request);
  if (base.results || against.build_command || !repository.has_origin()) return base;
  try {
    if (fetch_history(repository)) base = find_recorded_base(repository, commit, project, request);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    base.why_not += fmt::format(", and {}", error.what());
  }
  return base;
}

Results merge_base_results(const MergeBaseRequest& against, const Project& project,
                           const MeasureRequest& request, OutputFolder& out, Console& console) {
  const Repository repository(".");
  const std::string commit = repository.merge_base(against.ref);
  RecordedBase recorded = recorded_or_fetched(repository, commit, against, project, request);
  if (recorded.results) return std::move(*recorded.results);
  if (!against.build_command) {
    throw bad_input(
        "--against needs --build-command, the shell command that builds the tests, or a record of "
        "the merge base, {}. But {}",
        commit.substr(0, 10), recorded.why_not);
  }
  console.log("Building and measuring the merge base, " + commit.substr(0, 10));
  Results base = measure_commit(repository, commit, *against.build_command, project, request,
                                out.scratch(), console);
  if (recorded.has_history)
    base.notices.push_back(fmt::format("The merge base was built, since {}.", recorded.why_not));
  out.keep_profiles(base, "base-");
  console.log("Back in the work tree");
  return base;
}

}  // namespace

ExitCode run_gate(const RunRequest& request, Console& console) {
  const DeferredInterrupts interrupts;
  Project project = load_project(request.paths);
  OutputFolder out = open_output(request.paths);
  ReportRequest report = request.report;
  if (request.against) {
    Results base = merge_base_results(*request.against, project, request.measure, out, console);
    out.write(base_name, results_to_json(base));
    project.compare_with_base(std::move(base));
    if (!report.review) report.review = request.against->ref;
  }
  const WorkTree work_tree = find_work_tree();
  Results results =
      measure_tests(project, request.measure,
                    {.scratch = out.scratch(), .balance_shards = !request.against}, console);
  mark_as_measured_in(work_tree, results, project.config, request.measure.tests);
  add_reproduce_commands(results, project, request);
  out.keep_profiles(results);
  if (request.cdash) console.print(cdash_measurements(results));
  return publish(project, {request.paths, report}, results, out, console);
}

}  // namespace grindgate
