#include "report/commands_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/metrics.h"
#include "report/log_safe.h"
#include "report/test_text.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {

std::string source_text(const std::string& file, double age_seconds) {
  return log_safe(fmt::format("Using {}, written {} ago\n", clean_line(file),
                              format_seconds(std::max(age_seconds, 0.0))));
}

std::string import_text(const Results& results, const std::string& results_path) {
  std::string text;
  for (const TestResult& test : results.tests) text += test.id + '\n';
  return log_safe(
      fmt::format("{}Imported {} into {}. Next: grindgate show TEST, compare or accept.\n", text,
                  counted(results.tests.size(), "test"), results_path));
}

std::string check_text(CheckResult result, const std::string& text) {
  constexpr std::array<std::string_view, 3> marks = {"ok", "note", "PROBLEM"};
  std::string_view mark = name_in(marks, result);
  std::string lines;
  for (const auto line : split(text, '\n'))
    lines += fmt::format("{:8} {}\n", std::exchange(mark, ""), line);
  return log_safe(lines);
}

std::string checks_summary(std::size_t problems) {
  return problems == 0 ? "\nNo problem found.\n"
                       : '\n' + counted(problems, "problem") + " found.\n";
}

std::string progress_text(std::size_t done, std::size_t total, std::optional<double> seconds_left,
                          const std::string& running) {
  return fmt::format(
      "Measured {} of {}{}{}", format_count(done), counted(total, "test"),
      seconds_left ? ", about " + format_seconds(std::ceil(*seconds_left)) + " left" : "",
      running.empty() ? "" : log_safe("; running " + clean_line(running)));
}

std::string early_failure_text(const TestVerdict& test) {
  return log_safe(
      clean_line(fmt::format("{}: {}: {}", test.state == TestState::error ? "Error" : "Over budget",
                             test.id, summary_of(test))));
}

std::string reuse_text(const Results& results, const Results* base) {
  std::vector<std::string> parts;
  for (const Results* run : {&results, base}) {
    if (run == nullptr) continue;
    const std::size_t reused = std::ranges::count(run->tests, true, &TestResult::reused);
    if (reused == 0) continue;
    parts.push_back(fmt::format("{} of {}{}", format_count(reused),
                                counted(run->tests.size(), "test"),
                                run == base ? " at the merge base" : ""));
  }
  return parts.empty() ? "" : "Reused from the cache: " + join(parts, ", and ") + '.';
}

}  // namespace grindgate
