#include "app/measure.h"
#include "app/measure_commit.h"
#include "app/output.h"
#include "app/publish.h"
#include "app/use_cases.h"
#include "os/child.h"
#include "report/cdash.h"
#include "store/json.h"

namespace grindgate {
namespace {

Results measure_merge_base(const MergeBaseRequest& against, const Project& project,
                           const MeasureRequest& request, OutputFolder& out, Console& console) {
  const Repository repository(".");
  const std::string commit = repository.merge_base(against.ref);
  console.log("Building and measuring the merge base, " + commit.substr(0, 10));
  Results base = measure_commit(repository, commit, against.build_command, project, request,
                                out.scratch(), console);
  out.keep_profiles(base, "base-");
  console.log("Back in the work tree");
  return base;
}

// Empty outside a repository, without git, or if the work tree has uncommitted changes.
std::string measured_commit() {
  try {
    return Repository(".").clean_head();
  } catch (const Error&) {
    if (DeferredInterrupts::is_pending()) throw;
    return "";
  }
}

}  // namespace

ExitCode run_gate(const RunRequest& request, Console& console) {
  const DeferredInterrupts interrupts;
  Project project = load_project(request.paths);
  OutputFolder out = open_output(request.paths);
  ReportRequest report = request.report;
  if (request.against) {
    Results base = measure_merge_base(*request.against, project, request.measure, out, console);
    out.write(base_name, results_to_json(base));
    project.compare_with_base(std::move(base));
    if (!report.review) report.review = request.against->ref;
  }
  const std::string commit = measured_commit();
  Results results =
      measure_tests(project, request.measure,
                    {.scratch = out.scratch(), .balance_shards = !request.against}, console);
  results.commit = commit;
  add_reproduce_commands(results, project, request);
  out.keep_profiles(results);
  if (request.cdash) console.print(cdash_measurements(results));
  return publish(project, {request.paths, report}, results, out, console);
}

}  // namespace grindgate
