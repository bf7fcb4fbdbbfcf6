#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/comparison_text.h"
#include "report/findings_text.h"
#include "report/lists_text.h"
#include "util/text.h"

// The sentences for the review's edits.
namespace grindgate {
namespace edits_text {
namespace {

std::string limit_edit(const Metric& metric, std::string_view key, std::string_view before,
                       std::string_view after) {
  return fmt::format("{}: {} goes from {} to {}", metric.key, key, before, after);
}

std::string margins_text(Unit unit, const std::vector<Margin>& margins) {
  std::vector<std::string> parts(margins.size());
  std::ranges::transform(margins, parts.begin(),
                         [&](const Margin& margin) { return margin_text(unit, margin); });
  return parts.empty() ? "none" : join(parts, " and ");
}

std::string describe(const BaselineDeleted&) {
  return "the baseline is deleted, so only ceilings are checked";
}

std::string describe(const BaselineAdded& edit) {
  return "the baseline is new, with " + counted(edit.tests, "test");
}

std::string describe(const OnMissingLowered&) { return "on_missing goes from fail to warn"; }

std::string describe(const TargetRemoved& edit) {
  return "the config no longer has the target " + edit.target;
}

std::string describe(const RerunsRaised& edit) {
  return fmt::format("reruns goes from {} to {}", edit.before, edit.after);
}

std::string describe(const TargetSettingChanged& edit) {
  return (edit.target.empty() ? "" : "in the target " + edit.target + ", ") +
         describe_differences({edit.setting});
}

std::string describe(const NoLongerMeasured& edit) {
  return edit.tools.empty() ? "the config no longer measures anything"
                            : "the config no longer runs " + tools_text(edit.tools);
}

std::string describe(const MetricTurnedOff& edit) {
  return fmt::format("{} is no longer checked", edit.metric->key);
}

std::string describe(const SeverityLowered& edit) {
  return limit_edit(*edit.metric, "severity", "fail", "warn");
}

std::string describe(const MaxRaised& edit) {
  const Unit unit = edit.metric->unit;
  return limit_edit(*edit.metric, "max", format_value(unit, edit.before),
                    edit.after ? format_value(unit, *edit.after) : "none");
}

std::string describe(const MaxIncreaseRaised& edit) {
  const Unit unit = edit.metric->unit;
  return limit_edit(*edit.metric, edit.is_drift ? "max_drift" : "max_increase",
                    margin_text(unit, edit.before),
                    edit.after ? margin_text(unit, *edit.after) : "none");
}

std::string describe(const NoiseFloorRaised& edit) {
  // The noise floor of a miss rate is a number of misses.
  const Unit unit = edit.metric->unit == Unit::rate ? Unit::count : edit.metric->unit;
  return limit_edit(*edit.metric, "noise_floor", margins_text(unit, edit.before),
                    margins_text(unit, edit.after));
}

std::string describe(const BaselineEntryRemoved&) { return "the baseline no longer has figures"; }

std::string describe(const BaselineEntryRenamed&) { return "the baseline has a new name"; }

std::string describe(const BaselineSettingsChanged& edit) {
  return fmt::format("the baseline has other settings ({})", describe_differences(edit.settings));
}

std::string describe(const BaselineValueRaised& edit) {
  const Unit unit = edit.metric->unit;
  return fmt::format("the baseline raises {} from {} to {} ({})", edit.metric->key,
                     format_value(unit, edit.before), format_value(unit, edit.after),
                     change_text(unit, edit.before, edit.after));
}

std::string describe(const GrowthRaised& edit) {
  return limit_edit(*edit.metric, "growth", name_in(growth_names, edit.before),
                    edit.after ? name_in(growth_names, *edit.after) : "none");
}

std::string describe(const GrowthAccepted& edit) {
  return fmt::format("{} may now grow as {}, where the limit was {},", edit.metric->key,
                     name_in(growth_names, edit.after), name_in(growth_names, edit.before));
}

std::string describe(const AcceptedByTrailer& edit) {
  return fmt::format("commit {} has \"Grindgate-Accept: {}\"", edit.commit.substr(0, 10),
                     edit.pattern);
}

}  // namespace
}  // namespace edits_text

std::string describe(const Edit& edit) {
  // The qualified name makes a missing overload a compile error, and not an endless recursion.
  return std::visit([](const auto& one) { return edits_text::describe(one); }, edit);
}

std::vector<std::string> edit_texts(const Review& review) {
  std::vector<std::string> lines;
  std::map<std::string, std::vector<std::string>> tests_by_edit;
  for (const ReviewedEdit& entry : review.edits) {
    if (entry.test) {
      tests_by_edit[describe(entry.edit)].push_back(*entry.test);
    } else {
      lines.push_back(describe(entry.edit));
    }
  }
  for (const auto& [edit, tests] : largest_groups_first(tests_by_edit))
    lines.push_back(fmt::format("{} for {}", edit, some_tests(tests)));
  return lines;
}

}  // namespace grindgate
