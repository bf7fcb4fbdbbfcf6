#include "report/commands_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/selection.h"
#include "report/log_safe.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string labelled_ids(std::string_view label, const std::vector<std::string>& ids) {
  constexpr std::size_t most = 20;
  std::string text;
  for (std::size_t i = 0; i < std::min(ids.size(), most); ++i)
    text += fmt::format("  {:<13} {}\n", label, clean_line(ids[i]));
  if (ids.size() > most)
    text += fmt::format("  {:<13} and {} more\n", label, format_count(ids.size() - most));
  return text;
}

}  // namespace

std::string source_text(const std::string& file, double age_seconds) {
  return log_safe(fmt::format("Using {}, written {} ago\n", clean_line(file),
                              format_seconds(std::max(age_seconds, 0.0))));
}

std::string acceptance_text(const Acceptance& done, const Results& results,
                            const std::string& baseline_path,
                            const std::vector<std::string>& over_ceiling) {
  std::string text =
      fmt::format("{}: {} added, {} updated, {} dropped, {} unchanged\n", clean_line(baseline_path),
                  format_count(done.added.size()), format_count(done.updated.size()),
                  format_count(done.dropped.size()), format_count(done.unchanged.size()));
  text += labelled_ids("added", done.added) + labelled_ids("updated", done.updated) +
          labelled_ids("dropped", done.dropped);
  std::vector<std::string> not_accepted;
  for (const std::string& id : done.passed_over) {
    const Outcome outcome = find_test(results, id)->outcome;
    not_accepted.push_back(fmt::format("{} ({})", id,
                                       outcome == Outcome::skipped
                                           ? "skipped; name it to drop its entry"
                                           : name_in(outcome_names, outcome)));
  }
  text += labelled_ids("not accepted", not_accepted);
  if (!results.problems.empty()) text += "The run had problems, so no test counts as gone.\n";
  if (!over_ceiling.empty())
    text += "Accepting does not lift a ceiling; for that, edit \"max\" in the config.\n";
  return log_safe(text + labelled_ids("still over", over_ceiling));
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

std::string progress_text(std::size_t done, std::size_t total, std::optional<double> seconds_left) {
  return fmt::format(
      "Measured {} of {}{}", format_count(done), counted(total, "test"),
      seconds_left ? ", about " + format_seconds(std::ceil(*seconds_left)) + " left" : "");
}

}  // namespace grindgate
