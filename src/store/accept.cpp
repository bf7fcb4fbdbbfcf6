#include "store/accept.h"

#include <algorithm>
#include <map>
#include <set>

#include "model/conditions.h"
#include "model/selection.h"
#include "store/json.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

void check_patterns(const Results& results, const Results& baseline,
                    const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    const auto in_run = [&](const TestResult& test) { return glob_match(pattern, test.id); };
    const auto gone = [&](const TestResult& test) {
      return in_run(test) && is_gone(results, test.id);
    };
    if (std::ranges::any_of(results.tests, in_run) || std::ranges::any_of(baseline.tests, gone))
      continue;
    throw refusal(
        "\"{}\" matches no test in the results; a pattern is a glob over whole ids, such as "
        "\"{}::*\"",
        pattern, results.tests.empty() ? "TARGET" : target_of(results.tests[0].id));
  }
}

// The test as a baseline stores it, without the fields that vary between runs.
std::string stored_form(const TestResult& test) { return baseline_to_json({.tests = {test}}); }

// `kept` are the ids of the target's entries that stay from the old baseline.
void update_conditions(const Results& results, const std::string& target,
                       const std::vector<std::string>& kept, Results& baseline) {
  const auto now = results.conditions.find(target);
  if (now == results.conditions.end()) return;
  Conditions& stored = baseline.conditions.emplace(target, now->second).first->second;
  const auto changes = differences(stored.settings, now->second.settings);
  if (!changes.empty() && !kept.empty()) {
    throw refusal(
        "cannot accept only a part of {0}, since its settings changed: {1}. The baseline would "
        "keep {2} from the old ones, such as {3}. Run all its tests, and accept them with the "
        "pattern \"{0}::*\", which also drops skipped ones",
        target, describe_differences(changes), counted(kept.size(), "test"), kept[0]);
  }
  // The baseline keeps naming the old toolchain as long as it has an entry from that toolchain
  // which could be measured again.
  const auto unmeasurable = [&](const std::string& id) {
    const TestResult* test = find_test(results, id);
    return test != nullptr && test->outcome != Outcome::measured;
  };
  if (std::ranges::all_of(kept, unmeasurable)) stored = now->second;
}

}  // namespace

Acceptance accept_results(const Results& results, Results baseline,
                          const std::vector<std::string>& patterns) {
  check_patterns(results, baseline, patterns);
  std::erase_if(baseline.tests,
                [](const TestResult& test) { return test.outcome != Outcome::measured; });
  const auto wanted = [&](const std::string& id) {
    return patterns.empty() || glob_match_any(patterns, id);
  };

  Acceptance done{.baseline = {.conditions = std::move(baseline.conditions)}};
  auto& tests = done.baseline.tests;
  std::set<std::string> targets;
  for (const TestResult& test : results.tests) {
    if (!wanted(test.id)) continue;
    const TestResult* old = find_test(baseline, test.id);
    if (test.outcome == Outcome::measured) {
      const bool same = old != nullptr && stored_form(*old) == stored_form(test);
      (same ? done.unchanged : old != nullptr ? done.updated : done.added).push_back(test.id);
      tests.push_back(test);
      targets.insert(target_of(test.id));
    } else if (has_error(test) || (old != nullptr && patterns.empty())) {
      done.passed_over.push_back(test.id);
    }
  }

  std::map<std::string, std::vector<std::string>> kept;
  for (TestResult& old : baseline.tests) {
    const TestResult* now = find_test(results, old.id);
    if (wanted(old.id) && now != nullptr && now->outcome == Outcome::measured) continue;
    const bool named_skip = now != nullptr && now->outcome == Outcome::skipped && !patterns.empty();
    if (wanted(old.id) && (named_skip || is_gone(results, old.id))) {
      done.dropped.push_back(old.id);
    } else {
      kept[target_of(old.id)].push_back(old.id);
      tests.push_back(std::move(old));
    }
  }
  if (targets.empty() && (patterns.empty() || done.dropped.empty())) {
    throw refusal("nothing to accept: no {}test in the results was measured",
                  patterns.empty() ? "" : "such ");
  }

  std::erase_if(done.baseline.conditions,
                [&](const auto& entry) { return !kept.contains(entry.first); });
  for (const std::string& target : targets)
    update_conditions(results, target, kept[target], done.baseline);
  std::ranges::sort(tests, {}, &TestResult::id);
  return done;
}

}  // namespace grindgate
