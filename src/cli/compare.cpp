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
  auto& format = flags.make<std::optional<ExportFormat>>();
  flags.choice("--export", "Print the figures as a benchmark tracker's JSON",
               {export_format_names.begin(), export_format_names.end()},
               [&format](const std::string& name) {
                 format = named_in<ExportFormat>(export_format_names, name);
               });
  add_project_flags(flags, request.paths, request.filters);
  return {[&request, &report, &format](Console& console) {
            return compare_results(request, report, format, console);
          },
          [&flags] {
            remove_stale_reports(ResultsRequest{typed_paths(flags), flags.typed("RESULTS")});
          }};
}

}  // namespace grindgate
