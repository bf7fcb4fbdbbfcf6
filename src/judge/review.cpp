#include "judge/review.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "judge/comparison.h"
#include "judge/judge.h"
#include "judge/whole_run.h"
#include "model/selection.h"
#include "util/text.h"

namespace grindgate {
namespace {

// The tests that each edit concerns.
using Edits = std::map<std::string, std::vector<std::string>>;

std::string margins_text(Unit unit, const std::vector<Margin>& margins) {
  std::vector<std::string> parts(margins.size());
  std::ranges::transform(margins, parts.begin(), [&](const Margin& margin) {
    if (margin.relative) return fmt::format("{:g}%", margin.amount);
    return unit == Unit::rate ? fmt::format("{:g} pp", margin.amount)
                              : format_value(unit, margin.amount);
  });
  return parts.empty() ? "none" : join(parts, " and ");
}

// What the widest of the margins allows a figure of this size.
double widest(const std::vector<Margin>& margins, double figure) {
  double most = 0;
  for (const Margin& margin : margins)
    most = std::max(most, margin.relative ? figure * margin.amount / 100 : margin.amount);
  return most;
}

// How `now` allows more than `before`. The counters tell whether 5% is more than 4 KiB.
std::vector<std::string> loosenings(const Metric& metric, const Limit& before, const Limit& now,
                                    const Counters& counters) {
  std::vector<std::string> found;
  const auto add = [&](std::string_view key, const std::string& from, const std::string& to) {
    found.push_back(fmt::format("{}: {} goes from {} to {}", metric.key, key, from, to));
  };
  const auto add_if_wider = [&](std::string_view key, Unit unit, double figure,
                                const std::vector<Margin>& from, const std::vector<Margin>& to) {
    if (widest(to, figure) > widest(from, figure))
      add(key, margins_text(unit, from), margins_text(unit, to));
  };
  if (before.severity != Severity::warn && now.severity == Severity::warn)
    add("severity", "fail", "warn");
  if (before.max && (!now.max || *now.max > *before.max)) {
    add("max", format_value(metric.unit, *before.max),
        now.max ? format_value(metric.unit, *now.max) : "none");
  }
  if (!before.max_increase) return found;
  if (!now.max_increase) {
    add("max_increase", margins_text(metric.unit, {*before.max_increase}), "none");
    return found;
  }
  add_if_wider("max_increase", metric.unit, value_of(metric, counters).value_or(0),
               {*before.max_increase}, {*now.max_increase});
  add_if_wider("noise_floor", metric.unit == Unit::rate ? Unit::count : metric.unit,
               static_cast<double>(count_of(metric, counters).value_or(0)),
               before.noise_floor.value_or(std::vector<Margin>{}),
               now.noise_floor.value_or(std::vector<Margin>{}));
  return found;
}

void add_budget_edits(const Verdict& verdict, const Budgets& before, const Budgets& now,
                      Edits& edits) {
  if (before.rules == now.rules) return;
  for (const TestVerdict& test : verdict.tests) {
    if (test.comparisons.empty()) continue;
    const Limits limits = limits_for(now, test.id);
    for (const auto& [metric, old] : limits_for(before, test.id)) {
      if (old.origin.empty() && !is_measured(*metric, test.result->counters)) continue;
      const auto limit = limits.find(metric);
      if (limit == limits.end()) {
        edits[fmt::format("{} is no longer checked", metric->key)].push_back(test.id);
        continue;
      }
      for (const auto& edit : loosenings(*metric, old, limit->second, test.result->counters))
        edits[edit].push_back(test.id);
    }
  }
}

// A figure that was raised further than the test needs leaves room for a later regression, so this
// compares the two baselines themselves.
void add_raised_figures(const TestResult& old, const TestResult& entry, const TestResult* excused,
                        const Budgets& budgets, Edits& edits) {
  for (const auto& [metric, limit] : limits_for(budgets, old.id)) {
    const Limit growth{.max_increase = limit.max_increase, .noise_floor = limit.noise_floor};
    const auto raised = compare_metric(*metric, growth, entry, &old);
    if (!raised || raised->status != Status::broken) continue;
    const auto spare = excused ? compare_metric(*metric, growth, entry, excused) : std::nullopt;
    if (spare && spare->status != Status::broken) continue;
    edits[fmt::format("the baseline raises {} from {} to {} ({})", metric->key,
                      format_value(metric->unit, raised->baseline.value_or(0)),
                      format_value(metric->unit, raised->current), raised->change)]
        .push_back(old.id);
  }
}

void add_baseline_edits(const Results& before, const Results& now, const Budgets& budgets,
                        const std::map<std::string, const TestResult*>& excused, Edits& edits) {
  const auto obstacles = comparability(now, before).obstacles;
  for (const TestResult& old : before.tests) {
    if (old.outcome != Outcome::measured) continue;
    const TestResult* entry = find_test(now, old.id);
    const auto obstacle = obstacles.find(target_of(old.id));
    if (entry == nullptr || entry->outcome != Outcome::measured) {
      edits["the baseline no longer has figures"].push_back(old.id);
    } else if (obstacle != obstacles.end()) {
      edits[fmt::format("the baseline has other settings ({})", obstacle->second)].push_back(
          old.id);
    } else if (entry->counters != old.counters) {
      const auto result = excused.find(old.id);
      add_raised_figures(old, *entry, result != excused.end() ? result->second : nullptr, budgets,
                         edits);
    }
  }
}

std::vector<std::string> edits_of_the_whole(const Gate& before, const Gate& now) {
  std::vector<std::string> lines;
  if (before.baseline != nullptr && now.baseline == nullptr)
    lines.emplace_back("the baseline is deleted, so only ceilings are checked");
  if (before.baseline == nullptr && now.baseline != nullptr)
    lines.push_back("the baseline is new, with " + counted(now.baseline->tests.size(), "test"));
  if (before.config.budgets.on_missing < now.config.budgets.on_missing)
    lines.emplace_back("on_missing goes from fail to warn");
  for (const Target& old : before.config.targets) {
    const auto same = [&](const Target& one) {
      return one.name == old.name && !one.command.empty();
    };
    if (!old.command.empty() && std::ranges::none_of(now.config.targets, same))
      lines.push_back(fmt::format("the config no longer has the target {}", old.name));
  }
  return lines;
}

}  // namespace

std::string some_tests(const std::vector<std::string>& ids) {
  const std::size_t named = std::min<std::size_t>(ids.size(), 3);
  std::string text = ids.size() > named ? counted(ids.size(), "test") + ", such as " : "";
  for (std::size_t i = 0; i < named; ++i)
    text.append(i == 0 ? "" : i + 1 < named ? ", " : " and ").append(ids[i]);
  return text;
}

Review review_edits(const Results& results, const Verdict& verdict, const Gate& before,
                    const Gate& now, const std::vector<std::string>& only) {
  Review review{.edits = edits_of_the_whole(before, now)};
  std::set<std::string> failing;
  for (const TestVerdict& test : verdict.tests) {
    if (test.fails) failing.insert(test.id);
  }
  std::map<std::string, const TestResult*> excused;
  for (TestVerdict& test : judge(results, before.baseline, before.config.budgets, only).tests) {
    if (!test.fails || failing.contains(test.id)) continue;
    excused.emplace(test.id, test.result);
    review.excused.push_back(std::move(test));
  }

  Edits edits;
  add_budget_edits(verdict, before.config.budgets, now.config.budgets, edits);
  if (before.baseline != nullptr && now.baseline != nullptr)
    add_baseline_edits(*before.baseline, *now.baseline, before.config.budgets, excused, edits);
  // Reports show the first lines only, so the widest edits go first.
  std::vector<Edits::const_pointer> order;
  for (auto& edit : edits) {
    std::ranges::sort(edit.second);
    order.push_back(&edit);
  }
  std::ranges::stable_sort(order, std::greater(), [](auto edit) { return edit->second.size(); });
  for (const auto* edit : order)
    review.edits.push_back(fmt::format("{} for {}", edit->first, some_tests(edit->second)));
  return review;
}

}  // namespace grindgate
