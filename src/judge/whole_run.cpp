#include "judge/whole_run.h"

#include <algorithm>
#include <set>

#include "model/conditions.h"
#include "model/history.h"
#include "model/selection.h"
#include "model/sizes.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Whether one of the joined runs had no filter and excluded nothing that the pattern may match. An
// exclusion for which `is_ignored` returns true does not count.
template <typename Predicate>
bool selects_all(const Results& results, const std::string& pattern, Predicate is_ignored) {
  const auto harmless = [&](const std::string& excluded) {
    return !globs_may_overlap(pattern, excluded) || is_ignored(excluded);
  };
  return std::ranges::any_of(results.selections, [&](const Selection& selection) {
    return selection.filters.empty() && std::ranges::all_of(selection.excluded, harmless);
  });
}

bool matches_a_test(const Results& results, const std::string& pattern) {
  const auto applies = [&](const TestResult& setup) { return pattern_applies(pattern, setup.id); };
  if (std::ranges::any_of(results.setups, applies)) return true;
  const std::string fixed = pattern.substr(0, pattern.find_first_of("*?[\\{"));
  auto test = std::ranges::lower_bound(results.tests, fixed, {}, &TestResult::id);
  for (; test != results.tests.end() && test->id.starts_with(fixed); ++test) {
    if (pattern_applies(pattern, test->id)) return true;
  }
  return false;
}

std::optional<std::string> similar_pattern(const Results& results, const std::string& pattern) {
  for (const std::string& guess : {pattern + "::*", "*::" + pattern, pattern + "*"}) {
    if (matches_a_test(results, guess)) return guess;
  }
  return std::nullopt;
}

// The patterns of the config that match nothing in a run, if the run is complete enough to tell.
std::vector<UnmatchedPattern> patterns_without_a_test(const Results& results,
                                                      const Budgets& budgets) {
  std::vector<UnmatchedPattern> found;
  if (results.tests.empty() || !results.problems.empty() || is_lone_shard(results)) return found;
  for (const Rule& rule : budgets.rules) {
    for (const std::string& pattern : rule.tests) {
      if (!rule.origin.empty() && !matches_a_test(results, pattern))
        found.push_back({rule.origin, pattern, similar_pattern(results, pattern)});
    }
  }
  return found;
}

}  // namespace

bool covers(const Results& results, const std::string& sized_pattern) {
  const std::string pattern = replace_all(sized_pattern, size_placeholder, "*");
  for (const TestResult& test : results.tests) {
    const bool unlisted = test.outcome != Outcome::measured && test.id == target_of(test.id);
    if (unlisted && (globs_may_overlap(pattern, glob_escape(test.id) + "::*") ||
                     globs_may_overlap(pattern, glob_escape(test.id) + "/n=*")))
      return false;
  }
  const auto in_another_run = [&](const std::string& excluded) {
    return selects_all(results, excluded, [](const std::string&) { return false; });
  };
  return results.selections.empty() || selects_all(results, pattern, in_another_run);
}

Comparability comparability(const Results& results, const Results& baseline,
                            const Matching& matching) {
  std::set<std::string> shared;
  std::vector<Difference> toolchain;
  for (const TestResult& test : results.tests) {
    const TestResult* entry = matching.find(test.id).entry;
    if (test.outcome != Outcome::measured || entry == nullptr) continue;
    // A test is matched with one of another target only if their settings are the same.
    const std::string target = target_of(test.id);
    if (target == target_of(entry->id)) shared.insert(target);
    if (!results.conditions.contains(target)) continue;
    add_differences(toolchain, recorded_differences(toolchain_for(baseline, *entry),
                                                    toolchain_for(results, test)));
  }
  Comparability found;
  for (const std::string& target : shared) {
    const auto before = baseline.conditions.find(target);
    const auto now = results.conditions.find(target);
    const bool known_before = before != baseline.conditions.end();
    const bool known_now = now != results.conditions.end();
    if (known_before != known_now)
      found.notices.emplace_back(SettingsUnknown{target, !known_before});
    if (!known_before || !known_now) continue;
    const bool compares_whole =
        !is_split(before->second) && has_whole_beside_cases(results, target);
    auto settings =
        differences(before->second.settings,
                    (compares_whole ? conditions_of_whole(now->second) : now->second).settings);
    if (!settings.empty()) found.changed_settings[target] = std::move(settings);
  }
  if (!toolchain.empty())
    found.notices.insert(found.notices.begin(), ToolchainChanged{std::move(toolchain)});
  return found;
}

std::vector<Difference> context_changes(const Verdict& verdict, const Results& results,
                                        const Results& baseline) {
  const auto has_moved = [](const MetricComparison& one) {
    return one.over_increase || one.status == Status::improved;
  };
  std::vector<Difference> changes;
  for (const TestVerdict* test : verdict.tests_and_setups()) {
    if (test->baseline == nullptr || std::ranges::none_of(test->comparisons, has_moved)) continue;
    add_differences(changes,
                    recorded_differences(conditions_for(baseline, test->baseline->id).context,
                                         conditions_for(results, test->id).context));
  }
  // It tells records apart. As a digest it would explain nothing, and it covers the selection too.
  std::erase_if(changes, [](const Difference& one) { return one.key == invocation_key; });
  return changes;
}

std::vector<UnmatchedPattern> unmatched_patterns(const Results& results, const Budgets& budgets) {
  auto found = patterns_without_a_test(results, budgets);
  std::erase_if(found, [&](const UnmatchedPattern& one) { return !covers(results, one.pattern); });
  return found;
}

std::vector<UnmatchedPattern> unconfirmed_patterns(const Results& results, const Results* baseline,
                                                   const Budgets& budgets) {
  const auto shares_the_config = [](const Selection& one) { return !one.excluded.empty(); };
  if (std::ranges::none_of(results.selections, shares_the_config)) return {};
  auto found = patterns_without_a_test(results, budgets);
  std::erase_if(found, [&](const UnmatchedPattern& one) {
    // A pattern that spells out its target is checked by the run that measures that target.
    const bool names_a_target = target_of(one.pattern).find_first_of("*?[") == std::string::npos;
    return names_a_target || covers(results, one.pattern) ||
           (baseline != nullptr && matches_a_test(*baseline, one.pattern));
  });
  return found;
}

}  // namespace grindgate
