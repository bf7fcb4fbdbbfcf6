#pragma once

#include <string>

#include "app/console.h"
#include "app/requests.h"
#include "util/error.h"

namespace grindgate {

// What grindgate can do. Each function has a file in app/, and throws an Error if it cannot go on.

// Measures, judges and writes the reports.
ExitCode run_gate(const RunRequest& request, Console& console);
// Judges stored results and writes the reports. With an export format, the output is the figures in
// that format, and the console's report goes to the log.
ExitCode compare_results(const ResultsRequest& request, const ReportRequest& report,
                         std::optional<ExportFormat> format, Console& console);
ExitCode accept_into_baseline(const AcceptRequest& request, Console& console);
ExitCode rename_in_baseline(const RenameRequest& request, Console& console);
ExitCode list_test_ids(const ProjectPaths& paths, const MeasureRequest& request, Console& console);
// `name` is an id, a case's name or a glob.
ExitCode show_test(const ShowRequest& request, const std::string& name, Console& console);
ExitCode audit_results(const AuditRequest& request, Console& console);
ExitCode record_results(const RecordRequest& request, Console& console);
ExitCode show_history(const HistoryRequest& request, Console& console);
ExitCode bisect_test(const BisectRequest& request, Console& console);
ExitCode import_files(const ImportRequest& request, Console& console);
ExitCode init_project(const InitRequest& request, Console& console);
ExitCode check_setup(const ProjectPaths& paths, const MeasureRequest& request, Console& console);

// After run_gate or compare_results has failed or could not start, these remove the reports of the
// run before, which a reader would take for this one's. They do what they can and never throw.
void remove_stale_reports(const ProjectPaths& paths) noexcept;
void remove_stale_reports(const ResultsRequest& request) noexcept;

}  // namespace grindgate
