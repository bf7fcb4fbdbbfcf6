#include "app/publish.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/review.h"
#include "app/terminal.h"
#include "judge/judge.h"
#include "judge/merge_base.h"
#include "report/reports.h"
#include "store/json.h"
#include "util/text.h"

namespace grindgate {
namespace {

bool accepting_helps(const TestVerdict& test) {
  if (test.result == nullptr) return true;
  if (test.result->outcome != Outcome::measured) return false;
  const auto has_moved = [](const MetricComparison& comparison) {
    return comparison.status != Status::steady && !comparison.over_ceiling;
  };
  return test.baseline == nullptr || test.state == TestState::error ||
         std::ranges::any_of(test.comparisons, has_moved);
}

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
  if (std::ranges::any_of(verdict.tests, accepting_helps))
    verdict.accept_command = accept_command_for(options, only);
  if (project.baseline_named && !project.baseline) {
    add_problem(verdict, ExitCode::bad_input,
                fmt::format("the baseline {} does not exist; \"grindgate accept\" creates it",
                            project.baseline_path.string()));
  } else if (!project.baseline) {
    verdict.notices.push_back(fmt::format("There is no {} yet, so only ceilings are checked.",
                                          project.baseline_path.string()));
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
  out.write("junit.xml", junit_report(verdict));
  out.write("report.md", markdown_report(verdict));
  out.write("report.html", html_report(verdict, [&](const TestResult& test) {
              return stored_detail(out.path(), test);
            }));
  out.write("summary.json", summary_report(verdict, project.baseline.has_value()));
  fmt::print("{}", console_report(verdict, current_terminal(), options.out));
  return verdict.exit_code;
}

}  // namespace grindgate
