#include <algorithm>
#include <future>

#include "app/output.h"
#include "app/publish.h"
#include "app/use_cases.h"
#include "report/trackers.h"
#include "store/json.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Sends what would be output to the log.
class LogOnlyConsole : public Console {
 public:
  explicit LogOnlyConsole(Console& console) : console_(console) {}

  Terminal terminal() const override { return {}; }
  bool is_terminal() const override { return false; }
  void print(std::string_view text) override { console_.log(std::string(trim(text))); }
  void log(const std::string& line) override { console_.log(line); }
  void status(const std::string& line) override { console_.status(line); }
  void progress(const std::string& line) override { console_.progress(line); }

 private:
  Console& console_;
};

}  // namespace

ExitCode compare_results(const ResultsRequest& request, const ReportRequest& report,
                         std::optional<ExportFormat> format, Console& console) {
  OutputFolder out = open_output(request);
  // Parsing the results and the baseline takes most of the time, so they are read in parallel.
  auto loading = std::async(std::launch::async, load_stored, request.places, out.path());
  Project project = load_project(request.paths);
  StoredResults stored = loading.get();

  const auto is_own = [&](const Part& part) { return is_in(out.path(), part); };
  if (std::ranges::none_of(stored.parts, is_own)) {
    out.remove_results();
  } else if (stored.parts.size() > 1) {
    throw bad_input(
        "the joined results would replace {}, which is one of their parts; choose another --out",
        (out.path() / results_name).string());
  }
  if (auto base = request.paths.baseline ? std::nullopt : load_base_beside(stored, out.path())) {
    if (!out.keeps_results()) out.write(base_name, results_to_json(*base));
    project.compare_with_base(std::move(*base));
  }
  const Results results = join_stored(std::move(stored)).results;
  if (!project.baseline_is_base && architecture_of(results) != project.architecture)
    project = load_project(request.paths, architecture_of(results));
  LogOnlyConsole log(console);
  const ExitCode code = publish(project, {request.paths, report, request.filters}, results, out,
                                format ? log : console);
  if (format) {
    console.print(format == ExportFormat::bencher
                      ? bencher_json(results, request.filters)
                      : github_benchmark_json(results, request.filters));
  }
  return code;
}

}  // namespace grindgate
