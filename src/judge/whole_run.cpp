#include "judge/whole_run.h"

#include <algorithm>
#include <set>

#include "model/conditions.h"
#include "model/selection.h"
#include "util/glob.h"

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

// Whether the results would have every test that the pattern matches.
bool covers(const Results& results, const std::string& pattern) {
  for (const TestResult& test : results.tests) {
    const bool unlisted = test.outcome != Outcome::measured && test.id == target_of(test.id);
    if (unlisted && globs_may_overlap(pattern, glob_escape(test.id) + "::*")) return false;
  }
  const auto in_another_run = [&](const std::string& excluded) {
    return selects_all(results, excluded, [](const std::string&) { return false; });
  };
  return results.selections.empty() || selects_all(results, pattern, in_another_run);
}

bool matches_a_test(const Results& results, const std::string& pattern) {
  const std::string fixed = pattern.substr(0, pattern.find_first_of("*?[\\"));
  auto test = std::ranges::lower_bound(results.tests, fixed, {}, &TestResult::id);
  for (; test != results.tests.end() && test->id.starts_with(fixed); ++test) {
    if (glob_match(pattern, test->id)) return true;
  }
  return false;
}

std::optional<std::string> similar_pattern(const Results& results, const std::string& pattern) {
  for (const std::string& guess : {pattern + "::*", "*::" + pattern, pattern + "*"}) {
    if (matches_a_test(results, guess)) return guess;
  }
  return std::nullopt;
}

}  // namespace

Comparability comparability(const Results& results, const Results& baseline) {
  std::set<std::string> shared;
  for (const TestResult& test : results.tests) {
    if (test.outcome == Outcome::measured && find_test(baseline, test.id) != nullptr)
      shared.insert(target_of(test.id));
  }
  Comparability found;
  std::vector<Difference> toolchain;
  for (const std::string& target : shared) {
    const auto before = baseline.conditions.find(target);
    const auto now = results.conditions.find(target);
    const bool known_before = before != baseline.conditions.end();
    const bool known_now = now != results.conditions.end();
    if (known_before != known_now)
      found.notices.emplace_back(SettingsUnknown{target, !known_before});
    if (!known_before || !known_now) continue;
    auto settings = differences(before->second.settings, now->second.settings);
    if (!settings.empty()) found.changed_settings[target] = std::move(settings);
    for (auto& change : recorded_differences(before->second.toolchain, now->second.toolchain)) {
      if (std::ranges::count(toolchain, change) == 0) toolchain.push_back(std::move(change));
    }
  }
  if (!toolchain.empty())
    found.notices.insert(found.notices.begin(), ToolchainChanged{std::move(toolchain)});
  return found;
}

std::vector<UnmatchedPattern> unmatched_patterns(const Results& results, const Budgets& budgets) {
  std::vector<UnmatchedPattern> problems;
  if (results.tests.empty() || !results.problems.empty() || is_lone_shard(results)) return problems;
  for (const Rule& rule : budgets.rules) {
    for (const std::string& pattern : rule.tests) {
      if (matches_a_test(results, pattern) || !covers(results, pattern)) continue;
      problems.push_back({rule.origin, pattern, similar_pattern(results, pattern)});
    }
  }
  return problems;
}

}  // namespace grindgate
