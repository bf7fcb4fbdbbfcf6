#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_audit(Flags& flags) {
  auto& request = flags.make<AuditRequest>();
  flags.flag("--all", "Print every test, file and function", request.all);
  flags.list(
      "--product", "GLOB",
      "The product's source files (default: all but tests and third parties'); may be repeated",
      request.product);
  flags.list("--from", "RESULTS",
             "A results file, or a folder to search (default: the last results)",
             request.results.places);
  add_project_flags(flags, request.results.paths, request.results.filters);
  return {[&request, source = add_source_flags(flags)](Console& console) {
    request.source = source();
    return audit_results(request, console);
  }};
}

}  // namespace grindgate
