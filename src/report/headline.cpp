#include "report/headline.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/stopped_early.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

// "2 of 100 tests"
std::string some_of(std::size_t some, std::size_t all) {
  return fmt::format("{} of {}", format_count(some), counted(all, "test"));
}

std::string_view is_or_are(std::size_t count) { return count == 1 ? "is" : "are"; }

std::string passing_headline(const Verdict& verdict, std::size_t measured) {
  if (measured == 0 && !verdict.setups.empty()) return "No test was measured, only set-ups";
  if (measured == 0) return "This shard has no test to measure";
  const std::size_t warned = verdict.count(TestState::warned);
  const std::string line =
      warned > 0      ? "Passed, with warnings on " + some_of(warned, verdict.tests.size())
      : measured == 1 ? "1 test is within budget"
                      : fmt::format("All {} are within budget", counted(measured, "test"));
  // The gate passes if the baseline was lost or a target was renamed, but the headline must not
  // suggest that anything was compared.
  if (verdict.has_notice<NothingCompared>()) {
    return fmt::format("Nothing was compared: {} new, and {} of the baseline {} missing",
                       counted(measured, "test") + ' ' + std::string(is_or_are(measured)),
                       format_count(verdict.count(TestState::missing)),
                       is_or_are(verdict.count(TestState::missing)));
  }
  if (verdict.count(TestState::added) == measured) {
    return line + (measured == 1 ? ", but has no baseline" : ", but none has a baseline");
  }
  std::vector<std::string> counts;
  for (const TestState state :
       {TestState::improved, TestState::added, TestState::missing, TestState::skipped}) {
    if (const std::size_t count = verdict.count(state); count > 0) {
      counts.push_back(fmt::format("{} {}", format_count(count), name_in(test_state_names, state)));
    }
  }
  const std::size_t renamed =
      std::ranges::count(verdict.tests, MatchedBy::profile, &TestVerdict::matched_by);
  if (renamed > 0) counts.push_back(format_count(renamed) + " probably renamed");
  if (verdict.review && !verdict.review->accepted.empty())
    counts.push_back(format_count(verdict.review->accepted.size()) + " with an accepted change");
  return counts.empty() ? line : line + "; " + join(counts, ", ");
}

// "1 set-up is over budget", or nothing if no set-up is in the state.
void add_setups(std::vector<std::string>& parts, const Verdict& verdict, TestState state,
                std::string_view what) {
  if (const std::size_t count = std::ranges::count(verdict.setups, state, &TestVerdict::state);
      count > 0)
    parts.push_back(fmt::format("{} {} {}", counted(count, "set-up"), is_or_are(count), what));
}

}  // namespace

std::string headline_of(const Verdict& verdict) {
  const auto& tests = verdict.tests;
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
    parts.emplace_back("The config or baseline needs fixing");
  } else if (verdict.exit_code == ExitCode::not_measured && errors == 0) {
    parts.emplace_back(measured == 0 ? "Nothing was measured" : "The run is incomplete");
  }
  if (errors > 0)
    parts.push_back(some_of(errors, tests.size()) + " could not be measured or compared");
  if (regressed > 0)
    parts.push_back(
        fmt::format("{} {} over budget", some_of(regressed, tests.size()), is_or_are(regressed)));
  if (missing > 0)
    parts.push_back(
        fmt::format("{} {} missing", counted(missing, "baseline test"), is_or_are(missing)));
  const auto series_in = [&](TestState state) {
    return std::ranges::count(verdict.series, state, &SeriesVerdict::state);
  };
  if (const auto count = series_in(TestState::regressed); count > 0)
    parts.push_back(fmt::format("{} series {} too fast", count, count == 1 ? "grows" : "grow"));
  const std::size_t gains = std::ranges::count_if(tests, [](const TestVerdict& test) {
    return test.state == TestState::improved && test.fails;
  });
  if (gains > 0) parts.push_back(counted(gains, "test") + " improved, which must be accepted");
  add_setups(parts, verdict, TestState::error, "not checked");
  add_setups(parts, verdict, TestState::regressed, "over budget");
  if (parts.empty()) parts.push_back(passing_headline(verdict, measured));
  add_setups(parts, verdict, TestState::warned, "over a limit that only warns");
  if (const auto count = series_in(TestState::warned); count > 0)
    parts.push_back(fmt::format("the growth of {} series is in doubt", count));
  for (const Notice& notice : verdict.notices) {
    const auto* stored = std::get_if<StoredMessage>(&notice);
    if (stored != nullptr && is_stopped_early(stored->text))
      parts.push_back(stored->text.substr(0, stored->text.rfind('.')));
  }
  if (verdict.has_notice<ToolchainChanged>())
    parts.emplace_back("the toolchain differs from the baseline's");
  return join(parts, "; ");
}

}  // namespace grindgate
