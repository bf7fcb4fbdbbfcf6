#include "app/against.h"
#include "app/cdash.h"
#include "app/commands.h"
#include "app/ctest.h"
#include "app/publish.h"
#include "os/child.h"

namespace grindgate {

ExitCode run_command(const Options& options) {
  const DeferredInterrupts interrupts;
  Project project = load_project(options);
  OutputFolder out(options);
  if (options.against || options.build_command) use_base_commit(project, options, out);
  Results results = with_workload(project, options, [&](const Workload& workload) {
    return measure_workload(project, options, workload, out);
  });
  out.keep_profiles(results);
  if (options.cdash) print_measurements(results);
  return publish(project, options, results, out);
}

}  // namespace grindgate
