#include "judge/whole_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/conditions.h"
#include "model/selection.h"
#include "util/format.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Whether some unfiltered run leaves out nothing that the pattern matches, but for what `excused`.
template <typename Excused>
bool selects_all(const Results& results, const std::string& pattern, Excused excused) {
  const auto harmless = [&](const std::string& excluded) {
    return !globs_may_overlap(pattern, excluded) || excused(excluded);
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

std::string pattern_hint(const Results& results, const std::string& pattern) {
  for (const std::string& guess : {pattern + "::*", "*::" + pattern, pattern + "*"}) {
    if (matches_a_test(results, guess)) return fmt::format("did you mean \"{}\"?", guess);
  }
  return "\"grindgate list\" shows the ids";
}

// "2 of 100 tests"
std::string some_of(std::size_t some, std::size_t all) {
  return fmt::format("{} of {}", format_count(some), counted(all, "test"));
}

std::string_view is_or_are(std::size_t count) { return count == 1 ? "is" : "are"; }

std::string passing_headline(const Verdict& verdict, std::size_t measured) {
  if (measured == 0) return "This shard has no test to measure";
  const std::size_t warned = verdict.count(TestState::warned);
  const std::string line = warned > 0 ? "Passed, with warnings on " + some_of(warned, measured)
                           : measured == 1
                               ? "1 test is within budget"
                               : fmt::format("All {} are within budget", counted(measured, "test"));
  // A lost baseline or a renamed target passes, but must not read like a real comparison.
  if (verdict.count(TestState::added) == measured) {
    return line + (measured == 1 ? ", but has no baseline" : ", but none has a baseline");
  }
  std::vector<std::string> counts;
  for (const TestState state : {TestState::improved, TestState::added, TestState::missing}) {
    if (const std::size_t count = verdict.count(state); count > 0) {
      counts.push_back(fmt::format("{} {}", format_count(count), name_in(test_state_names, state)));
    }
  }
  return counts.empty() ? line : line + "; " + join(counts, ", ");
}

}  // namespace

Comparability comparability(const Results& results, const Results& baseline) {
  std::set<std::string> shared;
  for (const TestResult& test : results.tests) {
    if (test.outcome == Outcome::measured && find_test(baseline, test.id) != nullptr)
      shared.insert(target_of(test.id));
  }
  Comparability found;
  std::set<std::string> toolchain;
  for (const std::string& target : shared) {
    const auto before = baseline.conditions.find(target);
    const auto now = results.conditions.find(target);
    const bool known_before = before != baseline.conditions.end();
    const bool known_now = now != results.conditions.end();
    if (known_before != known_now) {
      found.notices.push_back(fmt::format(
          "The {} not say under which settings {} was measured; they are taken to be the same.",
          known_now ? "baseline does" : "results do", target));
    }
    if (!known_before || !known_now) continue;
    const auto settings = differences(before->second.settings, now->second.settings);
    if (!settings.empty()) found.obstacles[target] = join(settings, "; ");
    for (auto& change : differences(before->second.toolchain, now->second.toolchain))
      toolchain.insert(std::move(change));
  }
  if (!toolchain.empty()) {
    found.notices.insert(
        found.notices.begin(),
        fmt::format("The toolchain differs from the baseline's, which alone can move figures: {}.",
                    join({toolchain.begin(), toolchain.end()}, "; ")));
  }
  return found;
}

std::vector<std::string> unmatched_patterns(const Results& results, const Budgets& budgets) {
  std::vector<std::string> problems;
  if (results.tests.empty() || !results.problems.empty() || is_lone_shard(results)) return problems;
  for (const Rule& rule : budgets.rules) {
    for (const std::string& pattern : rule.tests) {
      if (matches_a_test(results, pattern) || !covers(results, pattern)) continue;
      problems.push_back(fmt::format("{}: the pattern \"{}\" matches no test; {}", rule.origin,
                                     pattern, pattern_hint(results, pattern)));
    }
  }
  return problems;
}

std::string unsteady_notice(const std::vector<TestVerdict>& tests) {
  constexpr std::size_t most_named = 5;
  std::size_t count = 0;
  std::vector<std::string> named;
  for (const TestVerdict& test : tests) {
    const auto unsteady =
        std::ranges::find_if(test.comparisons, [](const MetricComparison& comparison) {
          return !comparison.spread.empty() && !comparison.limit.empty();
        });
    if (unsteady == test.comparisons.end() || ++count > most_named) continue;
    named.push_back(fmt::format("{} ({} {})", test.id, unsteady->metric->label, unsteady->spread));
  }
  if (count == 0) return "";
  return fmt::format("{} {} unsteady, and judged on the best run: {}{}.", counted(count, "test"),
                     is_or_are(count), join(named, "; "), count > most_named ? "; and more" : "");
}

std::string headline_of(const Verdict& verdict) {
  const auto& tests = verdict.tests;
  const std::size_t in_run =
      std::ranges::count_if(tests, [](const TestVerdict& test) { return test.result != nullptr; });
  const std::size_t measured = std::ranges::count_if(tests, [](const TestVerdict& test) {
    return test.result != nullptr && test.result->outcome == Outcome::measured;
  });
  const std::size_t errors = verdict.count(TestState::error);
  const std::size_t regressed = verdict.count(TestState::regressed);
  const std::size_t missing = std::ranges::count_if(tests, [](const TestVerdict& test) {
    return test.state == TestState::missing && test.fails;
  });

  std::vector<std::string> parts;
  if (verdict.exit_code == ExitCode::bad_input) {
    parts.emplace_back("The config or baseline needs mending");
  } else if (verdict.exit_code == ExitCode::not_measured && errors == 0) {
    parts.emplace_back(measured == 0 ? "Nothing was measured" : "The run is incomplete");
  }
  if (errors > 0) parts.push_back(some_of(errors, in_run) + " could not be measured or compared");
  if (regressed > 0)
    parts.push_back(
        fmt::format("{} {} over budget", some_of(regressed, in_run), is_or_are(regressed)));
  if (missing > 0)
    parts.push_back(
        fmt::format("{} {} missing", counted(missing, "baseline test"), is_or_are(missing)));
  return parts.empty() ? passing_headline(verdict, measured) : join(parts, "; ");
}

}  // namespace grindgate
