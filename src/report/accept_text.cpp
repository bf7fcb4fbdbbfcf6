#include "report/accept_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/selection.h"
#include "report/comparison_text.h"
#include "report/log_safe.h"
#include "util/format.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string labelled_lines(std::string_view label, const std::vector<std::string>& lines,
                           std::size_t most = 20) {
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i)
    text += fmt::format("  {:<13} {}\n", label, clean_line(lines[i]));
  if (lines.size() > most)
    text += fmt::format("  {:<13} and {} more\n", label, format_count(lines.size() - most));
  return text;
}

std::string count_tests(const std::vector<std::string>& ids) {
  return format_count(ids.size() - std::ranges::count_if(ids, is_setup_id));
}

struct UpdateLine {
  std::string text;
  double largest_change = 0;  // as a fraction of the old figure
};

// Any change in the instructions or the peak is shown, and one of 2% or more in the other metrics.
UpdateLine update_line(const std::string& id, const Counters& old, const Counters& counters) {
  UpdateLine line;
  std::vector<std::string> figures;
  for (const Metric& metric : metrics()) {
    const auto before = value_of(metric, old);
    const auto after = value_of(metric, counters);
    if (!before || !after || *before == *after) continue;
    const double change = std::abs(*after - *before) / std::max(*before, 1.0);
    const bool is_main = &metric == &metric_of(Cost::ir) || &metric == &metric_of(Cost::peak_heap);
    if (!is_main && change < 0.02) continue;
    if (is_main) line.largest_change = std::max(line.largest_change, change);
    figures.push_back(
        fmt::format("{} {} → {} ({})", metric.label, format_value(metric.unit, *before),
                    format_value(metric.unit, *after), change_text(metric.unit, *before, *after)));
  }
  line.text = figures.empty() ? id : id + ": " + join(figures, ", ");
  return line;
}

// The largest changes come first, since the list may be cut.
std::string updated_text(const Acceptance& done, const Results& results) {
  std::vector<UpdateLine> updates;
  updates.reserve(done.replaced.size());
  for (const auto& [id, old] : done.replaced)
    updates.push_back(update_line(id, old, find_test_or_setup(results, id)->counters));
  std::ranges::stable_sort(updates, std::greater(), &UpdateLine::largest_change);
  std::vector<std::string> lines(updates.size());
  std::ranges::transform(updates, lines.begin(), &UpdateLine::text);
  return labelled_lines("updated", lines, 100);
}

std::string moved_text(const Acceptance& done) {
  std::vector<std::string> lines(done.moved.size());
  std::ranges::transform(done.moved, lines.begin(),
                         [](const MovedEntry& entry) { return entry.from + " → " + entry.to; });
  return labelled_lines("moved", lines);
}

std::string passed_over_text(const Acceptance& done, const Results& results) {
  std::vector<std::string> lines;
  for (const std::string& id : done.passed_over) {
    const Outcome outcome = find_test_or_setup(results, id)->outcome;
    lines.push_back(fmt::format("{} ({})", id,
                                outcome == Outcome::skipped ? "skipped; name it to drop its entry"
                                                            : name_in(outcome_names, outcome)));
  }
  return labelled_lines("not accepted", lines);
}

std::string omitted_text(const Acceptance& done, const Results& results) {
  std::vector<std::string> lines;
  for (const std::string& target : done.omitted_targets) {
    const bool is_plain = find_test(done.baseline, target) != nullptr;
    lines.push_back(fmt::format(
        "{}, which this run did not measure; if it is gone: {}", target,
        shell_command({"grindgate", "accept", glob_escape(target) + (is_plain ? "" : "::*")})));
  }
  return labelled_lines("kept", lines) +
         (results.problems.empty() ? "" : "The run had problems, so no test counts as gone.\n");
}

std::string toolchain_warning(const Acceptance& done) {
  if (done.toolchain_changes.empty()) return "";
  std::string text = fmt::format(
      "Warning: the toolchain differs from the baseline's: {}. If that is a mistake, restore the "
      "baseline, fix the build and run again.\n",
      clean_line(describe_differences(done.toolchain_changes)));
  if (done.from_other_toolchain > 0) {
    text += fmt::format(
        "The baseline keeps {} from the earlier toolchain; \"grindgate accept --all\" after a full "
        "run replaces them all.\n",
        counted(done.from_other_toolchain, "test"));
  }
  return text;
}

}  // namespace

std::string acceptance_text(const Acceptance& done, const Results& results,
                            const std::string& baseline_path,
                            const std::vector<std::string>& over_ceiling) {
  std::string text =
      fmt::format("{}: {} added, {} updated, {} dropped, {} unchanged\n", clean_line(baseline_path),
                  count_tests(done.added), count_tests(done.updated), count_tests(done.dropped),
                  count_tests(done.unchanged));
  text += labelled_lines("added", done.added) + updated_text(done, results) + moved_text(done) +
          labelled_lines("dropped", done.dropped) + passed_over_text(done, results) +
          omitted_text(done, results);
  if (!over_ceiling.empty())
    text += "Accepting does not lift a ceiling; for that, edit \"max\" in the config.\n";
  return log_safe(text + labelled_lines("still over", over_ceiling) + toolchain_warning(done));
}

std::string rename_text(const Acceptance& done, const std::string& baseline_path) {
  const auto tests = std::ranges::count_if(
      done.moved, [](const MovedEntry& entry) { return !is_setup_id(entry.to); });
  return log_safe(fmt::format("{}: {} renamed, with the same figures\n{}",
                              clean_line(baseline_path), counted(tests, "test"), moved_text(done)));
}

}  // namespace grindgate
