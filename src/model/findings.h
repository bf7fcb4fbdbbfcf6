#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "model/budgets.h"
#include "model/conditions.h"
#include "model/results.h"

// What judge/ finds, as data. To add a finding, define a struct, list it in one of the variants
// below, and add its `describe` overload to the file in report/ that words that variant. The build
// fails until the overload exists.
namespace grindgate {

// A problem or notice that was written when the tests were measured, and is stored in the results.
struct StoredMessage {
  std::string text;
};

// Why a test is an error, missing or skipped.

struct TestRemoved {
  std::string parameter;  // of a parameterised case, whose id another case may have now
};
struct TargetNotInRun {
  std::string target;
};
struct TestRenamed {
  std::string from;
  std::string to;
};
// The merge base's config measures it, and the current config does not.
struct LeftOutByConfig {
  std::set<Tool> tools;  // empty if nothing of it is measured
};
struct SetupAbsent {};
struct TestNotMeasured {
  Outcome outcome = Outcome::refused;
  std::string stored_cause;  // may be empty
};
struct TestSkipped {
  std::string stored_cause;  // may be empty
  bool in_baseline = false;
};
struct NoInstructionsExecuted {};
struct LimitedMetricNotMeasured {
  const Metric* metric = nullptr;
  std::string origin;  // "FILE:LINE" of the limit
};
struct BaselineMetricNotMeasured {
  const Metric* metric = nullptr;
};
struct MetricNotInBaseline {
  const Metric* metric = nullptr;
};
struct TestNotComparable {
  std::vector<Difference> settings;
};
struct NotMeasuredAtMergeBase {
  std::string id;  // the test itself, or its target if that failed as a whole
  TestNotMeasured failure;
  std::string output;
};

using Cause = std::variant<TestRemoved, TargetNotInRun, TestRenamed, LeftOutByConfig, SetupAbsent,
                           TestNotMeasured, TestSkipped, NoInstructionsExecuted,
                           LimitedMetricNotMeasured, BaselineMetricNotMeasured, MetricNotInBaseline,
                           TestNotComparable, NotMeasuredAtMergeBase>;

// Why a series cannot be judged, or not in full.

struct TooFewSizes {
  std::size_t measured = 0;
  std::size_t listed = 0;
  bool is_partial_run = false;  // a filter may have left some out
};
struct SizesUnknown {};
struct SizesTooClose {};
struct TooFewSizesInBaseline {};

using SeriesCause = std::variant<TooFewSizes, SizesUnknown, SizesTooClose, TooFewSizesInBaseline,
                                 LimitedMetricNotMeasured>;

// Errors that concern the whole run.

struct NoTestSelected {};
struct AllTestsSkipped {};
struct TargetNotComparable {
  std::string target;
  std::vector<Difference> settings;
};
struct UnmatchedPattern {
  std::string origin;  // "FILE:LINE" of the budget rule
  std::string pattern;
  std::optional<std::string> suggestion;  // a similar pattern that does match a test
};
struct BaselineNotFound {
  std::string path;
};
struct ProblemAtMergeBase {
  std::string text;  // as stored in the merge base's results
};

struct GrowthWithoutSeries {
  std::string origin;  // "FILE:LINE" of the budget rule
  std::string pattern;
};
struct SecondSeries {
  std::string origin;  // of the budget rule
  std::string test;
  std::string series;  // the one that the test is in
};
struct GrowthNotChecked {
  std::string series;
  SeriesCause cause;
};
// A rule has `max_drift`, and the history cannot say what the drift is.
struct DriftNotChecked {
  std::string error;
};

using Problem = std::variant<StoredMessage, GrowthWithoutSeries, SecondSeries, GrowthNotChecked,
                             DriftNotChecked, NoTestSelected, AllTestsSkipped, TargetNotComparable,
                             UnmatchedPattern, BaselineNotFound, ProblemAtMergeBase>;

// Facts that the user should know, but that do not change the exit code.

struct ToolchainChanged {
  std::vector<Difference> changes;
};
struct ContextChanged {
  std::vector<Difference> changes;
};
struct NothingCompared {};
struct ProbablyRenamed {
  std::vector<TestRenamed> tests;
};
// A new test resembles a missing one, and would be over budget if it were that test.
struct PossiblyRenamed {
  TestRenamed test;
  const Metric* metric = nullptr;
  double before = 0;
  double after = 0;
};
struct MatchedByIndex {
  std::vector<std::string> groups;
};
struct SetupNotChecked {
  std::string id;
  Cause cause;
};
// A pattern matches nothing that is known, but another run's targets might have a match.
struct PatternUnconfirmed {
  UnmatchedPattern pattern;
};
struct SettingsUnknown {
  std::string target;
  bool in_baseline = false;  // true if the baseline lacks the settings, false if the results do
};
struct NotComparedWithMergeBase {
  std::vector<std::string> tests;
};
struct NoBaselineYet {
  std::string path;
};
struct ReviewFailed {
  std::string ref;
  std::string error;
};

// Tests that have grown a lot over many commits, or past their `max_drift` by earlier changes.
struct HasDrifted {
  struct Test {
    std::string id;
    const Metric* metric = nullptr;
    double start = 0;
    double current = 0;
  };
  std::string since;        // as in the config
  std::vector<Test> tests;  // the largest drift first
};
struct DriftCountedFrom {
  std::string since;
  std::string commit;  // the first that has a record
};
struct DriftIncomplete {
  std::vector<std::string> tests;
};
struct HistoryUnreadable {
  std::string error;
};
struct TrailersUnreadable {
  std::string error;
};
struct TrailerUnmatched {
  std::string commit;
  std::string pattern;
};

using Notice =
    std::variant<StoredMessage, ToolchainChanged, ContextChanged, NothingCompared, ProbablyRenamed,
                 PossiblyRenamed, MatchedByIndex, SetupNotChecked, PatternUnconfirmed,
                 SettingsUnknown, NotComparedWithMergeBase, NoBaselineYet, ReviewFailed, HasDrifted,
                 DriftCountedFrom, DriftIncomplete, HistoryUnreadable, TrailersUnreadable,
                 TrailerUnmatched>;

// Changes to the config or the baseline that make the gate easier to pass.

struct BaselineDeleted {};
struct BaselineAdded {
  std::size_t tests = 0;
};
struct OnMissingLowered {};
struct TargetRemoved {
  std::string target;
};
struct RerunsRaised {
  int before = 0;
  int after = 0;
};
struct TargetSettingChanged {
  std::string target;  // empty for the config's top level
  Difference setting;
};
struct NoLongerMeasured {
  std::set<Tool> tools;  // empty if nothing of the test is measured
};
struct MetricTurnedOff {
  const Metric* metric = nullptr;
};
struct SeverityLowered {
  const Metric* metric = nullptr;
};
struct MaxRaised {
  const Metric* metric = nullptr;
  double before = 0;
  std::optional<double> after;  // absent if the limit was removed
};
struct MaxIncreaseRaised {
  const Metric* metric = nullptr;
  Margin before;
  std::optional<Margin> after;  // absent if the limit was removed
  bool is_drift = false;        // the limit is `max_drift`
};
struct GrowthRaised {
  const Metric* metric = nullptr;
  Growth before = Growth::constant;
  std::optional<Growth> after;  // absent if the limit was removed
};
// A series fails the merge base's gate, and passes the current one.
struct GrowthAccepted {
  const Metric* metric = nullptr;
  Growth before = Growth::constant;
  Growth after = Growth::constant;
};
struct AcceptedByTrailer {
  std::string commit;
  std::string pattern;
};
struct NoiseFloorRaised {
  const Metric* metric = nullptr;
  std::vector<Margin> before;
  std::vector<Margin> after;
};
struct BaselineEntryRemoved {};
struct BaselineEntryRenamed {};
struct BaselineSettingsChanged {
  std::vector<Difference> settings;
};
struct BaselineValueRaised {
  const Metric* metric = nullptr;
  double before = 0;
  double after = 0;
};

using Edit = std::variant<BaselineDeleted, BaselineAdded, OnMissingLowered, TargetRemoved,
                          RerunsRaised, TargetSettingChanged, NoLongerMeasured, MetricTurnedOff,
                          SeverityLowered, MaxRaised, MaxIncreaseRaised, NoiseFloorRaised,
                          BaselineEntryRemoved, BaselineEntryRenamed, BaselineSettingsChanged,
                          BaselineValueRaised, GrowthRaised, GrowthAccepted, AcceptedByTrailer>;

}  // namespace grindgate
