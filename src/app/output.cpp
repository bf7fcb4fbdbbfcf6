#include "app/output.h"

#include <chrono>

#include "app/use_cases.h"
#include "report/commands_text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

void open_and_close(const ProjectPaths& paths, const auto& open) noexcept {
  try {
    if (fs::is_directory(output_path(paths))) open();
  } catch (const std::exception&) {
    // The error that ended the command is the one to report.
  }
}

}  // namespace

fs::path output_path(const ProjectPaths& paths) { return paths.out.value_or("grindgate-out"); }

OutputFolder open_output(const ProjectPaths& paths, Keep keep) {
  std::error_code absent;
  if (paths.baseline && keep != Keep::results_and_profiles &&
      fs::equivalent(*paths.baseline, output_path(paths) / results_name, absent)) {
    throw bad_input(
        "the baseline {} would be replaced by this run's results; copy it, or choose another --out",
        *paths.baseline);
  }
  std::vector<std::string_view> reports;
  for (const ReportFormat& format : report_formats()) reports.push_back(format.file);
  return {output_path(paths), std::move(reports), keep};
}

OutputFolder open_output(const ResultsRequest& request) {
  const bool may_read = may_load_from(request.places, output_path(request.paths));
  return open_output(request.paths, may_read ? Keep::results_and_profiles : Keep::profiles);
}

StoredResults load_and_announce(const ResultsRequest& request, Console& console) {
  StoredResults stored = load_stored(request.places, output_path(request.paths));
  for (const Part& part : stored.parts) {
    const std::chrono::duration<double> age =
        fs::file_time_type::clock::now() - fs::last_write_time(part.file);
    console.print(source_text(part.file, age.count()));
  }
  return stored;
}

void remove_stale_reports(const ProjectPaths& paths) noexcept {
  // A run that could not start has not outdated the last results, which `accept` may still want.
  open_and_close(paths, [&] { open_output(paths, Keep::results_and_profiles); });
}

void remove_stale_reports(const ResultsRequest& request) noexcept {
  open_and_close(request.paths, [&] { open_output(request); });
}

}  // namespace grindgate
