#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_compare(Flags& flags) {
  auto& request = flags.make<ResultsRequest>();
  auto& report = flags.make<ReportRequest>();
  flags.operands("RESULTS",
                 "Results files to join, or folders to search (default: the last results)",
                 request.places);
  add_report_flags(flags, report);
  add_project_flags(flags, request.paths, request.filters);
  return {
      [&request, &report](Console& console) { return compare_results(request, report, console); },
      [&flags] {
        remove_stale_reports(ResultsRequest{typed_paths(flags), flags.typed("RESULTS")});
      }};
}

}  // namespace grindgate
