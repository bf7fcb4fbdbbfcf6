#include "cli/publish.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/terminal.h"
#include "judge/judge.h"
#include "report/reports.h"
#include "results/json.h"

namespace grindgate {
namespace {

bool accepting_helps(const TestVerdict& test) {
  if (test.result == nullptr) return true;
  if (test.result->outcome != Outcome::measured) return false;
  const auto has_moved = [](const Reading& reading) {
    return reading.standing != Standing::steady && !reading.over_ceiling;
  };
  return test.baseline == nullptr || test.state == TestState::error ||
         std::ranges::any_of(test.readings, has_moved);
}

std::string accept_command_for(const Options& options, const std::vector<std::string>& only) {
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

}  // namespace

Verdict verdict_on(const Project& project, const Options& options, const Results& results,
                   const std::vector<std::string>& only) {
  Verdict verdict = judge(results, project.baseline_or_null(), project.settings.budgets, only);
  if (std::ranges::any_of(verdict.tests, accepting_helps))
    verdict.accept_command = accept_command_for(options, only);
  if (project.baseline_named && !project.baseline) {
    add_problem(verdict, ExitCode::bad_input,
                fmt::format("the baseline {} does not exist; \"grindgate accept\" creates it",
                            project.baseline_path.string()));
  }
  return verdict;
}

ExitCode publish(const Verdict& verdict, const Results& results, OutputFolder& out) {
  if (!out.keeps_results()) out.write(results_name, results_to_json(results));
  out.write("junit.xml", junit_report(verdict));
  out.write("report.md", markdown_report(verdict));
  out.write("report.html", html_report(verdict, [&](const TestResult& test) {
              return stored_detail(out.path(), test);
            }));
  fmt::print("{}", console_report(verdict, current_terminal()));
  return verdict.exit_code;
}

}  // namespace grindgate
