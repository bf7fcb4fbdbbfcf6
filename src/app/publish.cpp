#include "app/publish.h"

#include <fmt/format.h>

#include "app/review.h"
#include "app/terminal.h"
#include "judge/judge.h"
#include "judge/merge_base.h"
#include "report/reports.h"
#include "store/json.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string accept_command_for(const Options& options, const std::vector<std::string>& only) {
  if (options.accept_command) return *options.accept_command;
  std::vector<std::string> words = {"grindgate", "accept"};
  words.insert(words.end(), only.begin(), only.end());
  if (options.config) words.insert(words.end(), {"--config", *options.config});
  if (options.baseline) words.insert(words.end(), {"--baseline", *options.baseline});
  if (options.out) words.insert(words.end(), {"--out", *options.out});
  return shell_command(words);
}

std::optional<Detail> stored_detail(const std::filesystem::path& out, const TestResult& test) {
  if (test.profiles.empty()) return std::nullopt;
  const std::filesystem::path file = out / test.profiles / "detail.json";
  try {
    return detail_from_json(read_file(file), file.string());
  } catch (const Error&) {
    // Results often travel without their profiles, and the verdict does not rest on them.
    return std::nullopt;
  }
}

Verdict verdict_on(const Project& project, const Options& options, const Results& results,
                   const std::vector<std::string>& only) {
  Verdict verdict = judge(results, project.baseline_or_null(), project.config.budgets, only);
  if (project.baseline && project.baseline_is_base) {
    account_for_base(verdict, *project.baseline, project.config.budgets);
    return verdict;
  }
  if (accepting_helps(verdict)) verdict.accept_command = accept_command_for(options, only);
  if (project.baseline_named && !project.baseline) {
    add_problem(verdict, ExitCode::bad_input, BaselineNotFound{project.baseline_path.string()});
  } else if (!project.baseline) {
    verdict.notices.emplace_back(NoBaselineYet{project.baseline_path.string()});
  }
  return verdict;
}

}  // namespace

ExitCode publish(const Project& project, const Options& options, const Results& results,
                 OutputFolder& out, const std::vector<std::string>& only) {
  Verdict verdict = verdict_on(project, options, results, only);
  std::optional<Results> reviewed_baseline;
  add_review(verdict, project, options, results, only, reviewed_baseline);

  if (!out.keeps_results()) out.write(results_name, results_to_json(results));
  const ReportInput input{verdict,
                          [&](const TestResult& test) { return stored_detail(out.path(), test); }};
  for (const ReportFormat& format : report_formats())
    out.write(std::string(format.file), format.write(input));
  fmt::print("{}", console_report(verdict, current_terminal(), options.out));
  return verdict.exit_code;
}

}  // namespace grindgate
