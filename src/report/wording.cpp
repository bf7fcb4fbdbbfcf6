#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/culprits.h"
#include "report/comparison_text.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string calls_of(const Culprit& culprit) {
  if (culprit.calls_after == 0) return "";
  if (culprit.calls_before == 0 || culprit.calls_before == culprit.calls_after) {
    return format_count(culprit.calls_after);
  }
  return format_count(culprit.calls_before) + " → " + format_count(culprit.calls_after);
}

std::string change_of(const Blame& blame, const Culprit& culprit) {
  if (!blame.of_change || (culprit.before && culprit.after))
    return amount_of(blame, culprit.change);
  return culprit.change == 0 ? "unknown" : "at least " + amount_of(blame, culprit.change);
}

std::string times_text(std::uint64_t count) {
  return count == 1 ? "once" : format_count(count) + " times";
}

std::string step_text(const std::string& caller, const PathStep& step) {
  const std::string callee = clean_line(step.function);
  if (step.kind == PathStep::Kind::spent_in) {
    const std::string place = place_of(step.file, step.line);
    return fmt::format("{} spends it in {}{}", caller, callee,
                       place.empty() ? "" : " (" + place + ")");
  }
  if (step.kind == PathStep::Kind::new_call && step.change < 0)
    return fmt::format("{} no longer calls {}", caller, callee);
  const std::string text = fmt::format("{} now calls {}", caller, callee);
  const std::string count = step.calls_after ? ' ' + times_text(*step.calls_after) : "";
  if (step.kind == PathStep::Kind::new_call) return text + count + " (it did not before)";
  if (step.calls_after && step.calls_before)
    return fmt::format("{}{} (was {})", text, count, format_count(*step.calls_before));
  return text + (step.change < 0 ? " less often" : " more often") +
         (step.calls_after ? " (" + times_text(*step.calls_after) + ")" : "");
}

void add_explanation(BlameRow& row, const Culprit& culprit) {
  if (culprit.is_test_code) row.labels.emplace_back("test code");
  if (!culprit.old_function.empty())
    row.labels.push_back("was " + clean_line(culprit.old_function));
  row.line_changed = culprit.line_changed;
  std::string caller = row.function;
  for (const PathStep& step : culprit.path) {
    row.path.push_back(step_text(caller, step));
    caller = clean_line(step.function);
  }
  for (const std::string& line : culprit.hunk) row.hunk.push_back(abridge(clean_text(line), 160));
}

BlameRow row_of(const Blame& blame, const Culprit& culprit) {
  const auto cost_text = [&](std::optional<std::uint64_t> value) {
    return value ? format_value(metric_of(blame.cost).unit, static_cast<double>(*value))
                 : "below cut-off";
  };
  BlameRow row{.function = culprit.function.empty() ? "???" : clean_line(culprit.function),
               .place = place_of(culprit.file, culprit.line, culprit.object),
               .before = !blame.of_change ? ""
                         : culprit.is_new ? "new"
                                          : cost_text(culprit.before),
               .after = cost_text(culprit.after),
               .amount = change_of(blame, culprit),
               .calls = calls_of(culprit),
               .value = culprit.change,
               .culprit = &culprit};
  add_explanation(row, culprit);
  return row;
}

}  // namespace

std::vector<std::string> excerpt(std::string_view text, std::size_t lines) {
  std::string clean = clean_text(text);
  clean.erase(clean.find_last_not_of(" \t\n") + 1);
  const auto all = split(clean, '\n');
  const auto head = lines / 3;
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i == head && all.size() > lines) {
      const auto cut = all.size() - lines + 1;
      kept.push_back(fmt::format("[{} left out]", counted(cut, "line")));
      i += cut;
    }
    kept.push_back(abridge(all[i], 200));
  }
  return kept;
}

std::string first_line(std::string_view text) {
  return clean_line(text.substr(0, text.find('\n')));
}

std::string place_of(const std::string& file, int line, const std::string& object) {
  if (file.empty()) return clean_line(object);
  return clean_line(line > 0 ? fmt::format("{}:{}", file, line) : file);
}

std::string common_cause_text(const CommonCause& cause) {
  std::vector<std::string> labels;
  labels.reserve(cause.costs.size());
  for (const Cost cost : cause.costs) labels.emplace_back(metric_of(cost).label);
  return fmt::format("is the first culprit of {} ({}){}", counted(cause.tests, "test"),
                     join(labels, ", "), cause.culprit.is_test_code ? ", and is test code" : "");
}

std::vector<std::string> state_counts(const Verdict& verdict) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < test_state_names.size(); ++i) {
    const auto state = static_cast<TestState>(i);
    const auto count = verdict.count(state);
    if (count == 0) continue;
    parts.push_back(state == TestState::error
                        ? counted(count, "error")
                        : fmt::format("{} {}", format_count(count), test_state_names[i]));
  }
  if (parts.empty()) parts.emplace_back("no tests");
  return parts;
}

std::vector<const TestVerdict*> tests_in(const Verdict& verdict, TestState state) {
  std::vector<const TestVerdict*> tests;
  for (const auto& test : verdict.tests) {
    if (test.state == state) tests.push_back(&test);
  }
  for (const auto& setup : verdict.setups) {
    if (setup.state == state && state <= TestState::improved) tests.push_back(&setup);
  }
  return tests;
}

std::string main_figures(const TestVerdict& test) {
  std::vector<std::string> figures;
  for (const auto& comparison : test.comparisons) {
    if (comparison.metric == &metric_of(Cost::ir) ||
        comparison.metric == &metric_of(Cost::peak_heap)) {
      figures.push_back(fmt::format("{} {}", comparison.metric->label, values_text(comparison)));
    }
  }
  return join(figures, ", ");
}

std::vector<const TestVerdict*> quiet_setups(const Verdict& verdict) {
  std::vector<const TestVerdict*> setups;
  for (const auto& setup : verdict.setups) {
    if (setup.state > TestState::improved && !setup.comparisons.empty()) setups.push_back(&setup);
  }
  return setups;
}

std::vector<const MetricComparison*> deciding_comparisons(const TestVerdict& test) {
  std::vector<const MetricComparison*> comparisons;
  for (const auto status : {Status::broken, Status::warned, Status::improved}) {
    if (status == Status::improved && !comparisons.empty()) break;
    for (const auto& comparison : test.comparisons) {
      if (comparison.status == status) comparisons.push_back(&comparison);
    }
  }
  return comparisons;
}

std::vector<const MetricComparison*> blamed_comparisons(const TestVerdict& test) {
  std::vector<const MetricComparison*> comparisons;
  for (const auto* comparison : deciding_comparisons(test)) {
    const auto same = [&](const auto* other) {
      return other->blame.cost == comparison->blame.cost;
    };
    if (!comparison->blame.culprits.empty() && std::ranges::none_of(comparisons, same)) {
      comparisons.push_back(comparison);
    }
  }
  return comparisons;
}

bool breaks_ceiling(const Verdict& verdict) {
  return std::ranges::any_of(verdict.tests_and_setups(), [](const auto* test) {
    return std::ranges::any_of(test->comparisons, [](const auto& comparison) {
      return comparison.over_ceiling && comparison.status == Status::broken;
    });
  });
}

std::vector<BlameRow> blame_rows(const Blame& blame, std::size_t limit) {
  std::vector<BlameRow> rows;
  std::set<std::string> steps;
  std::int64_t rest = blame.total;
  for (const auto& culprit : blame.culprits) {
    const bool is_large = 10 * std::abs(culprit.change) >= std::abs(blame.total);
    const bool helps = std::abs(rest) >= std::abs(blame.total) * 15 / 100 &&
                       std::abs(rest - culprit.change) < std::abs(rest);
    const bool is_wanted = blame.of_change && blame.total != 0 && (is_large || helps);
    if (rows.size() >= limit && !is_wanted && culprit.function != allocator_overhead_name) continue;
    BlameRow& row = rows.emplace_back(row_of(blame, culprit));
    // Paths that meet are shown once from there on.
    std::erase_if(row.path, [&](const std::string& step) { return !steps.insert(step).second; });
    rest -= culprit.change;
  }
  if (rest != 0) rows.push_back({.amount = amount_of(blame, rest), .value = rest});
  return rows;
}

std::string caveat_of(const Blame& blame) {
  if (blame.culprits.empty()) return "";
  if (auto files = blame.changed_elsewhere; !files.empty()) {
    if (const std::size_t count = files.size(); count > 3) {
      files.resize(3);
      files.push_back(counted(count - 3, "more file"));
    }
    return fmt::format(
        "No executed line changed. The cause may be a constant, a type, data or a build option in "
        "{}.",
        abridge(clean_line(join(files, ", ")), 400));
  }
  if (const Culprit* first = first_culprit(blame))
    return first->is_test_code ? "The change is in the test's own code." : "";
  std::string text = "No function is known to explain a tenth of the change.";
  if (is_suspect(blame, blame.culprits.front())) {
    text +=
        " The largest that may hold it come first; the baseline's cut-off hides their size before.";
  }
  return text;
}

std::optional<LikelyCulprit> likely_culprit(const Blame& blame) {
  if (blame.culprits.empty() || blame.culprits.front().function.empty()) return std::nullopt;
  const Culprit& first = blame.culprits.front();
  if (first_culprit(blame) != nullptr) return LikelyCulprit{"", first.function};
  if (is_suspect(blame, first)) return LikelyCulprit{"perhaps ", first.function};
  return std::nullopt;
}

std::string amount_of(const Blame& blame, std::int64_t value) {
  const char* sign = value < 0 ? "-" : value > 0 && blame.of_change ? "+" : "";
  return sign + format_value(metric_of(blame.cost).unit, std::abs(static_cast<double>(value)));
}

}  // namespace grindgate
