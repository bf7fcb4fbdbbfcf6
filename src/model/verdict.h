#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/budgets.h"
#include "model/findings.h"
#include "model/matching.h"
#include "model/results.h"
#include "util/error.h"

namespace grindgate {

// One call on the way from a culprit to the code in which its cost was spent.
struct PathStep {
  enum class Kind {
    more_calls,  // or fewer, if the change is negative
    new_call,    // the caller did not call this function before, or no longer does
    spent_in,    // it is called as before, but its caller decides what it costs
  };
  Kind kind = Kind::more_calls;
  std::string function;
  std::string file;  // where its own cost is largest
  int line = 0;
  std::int64_t change = 0;  // the part of the culprit's change that took this call
  std::optional<std::uint64_t> calls_before;  // from its caller; absent unless the count is whole
  std::optional<std::uint64_t> calls_after;
};

// One function's contribution to a change in cost or, without a baseline, to the total cost.
// Results do not list functions whose cost is below a cut-off, so either cost may be unknown.
// A change includes what the function's callees cost because it calls them more or less often.
struct Culprit {
  std::string object;
  std::string function;
  std::string file;
  int line = 0;
  std::optional<std::uint64_t> before;  // absent without a baseline, or below its cut-off
  std::optional<std::uint64_t> after;   // absent below this run's cut-off
  std::int64_t change = 0;              // the smallest possible change, if a cost is unknown
  std::uint64_t calls_before = 0;       // 0 if unknown
  std::uint64_t calls_after = 0;        // 0 if unknown
  bool is_new = false;                  // it is known not to have run in the baseline
  std::string old_function;             // its name in the baseline, if that was another
  bool is_test_code = false;
  std::vector<PathStep> path;  // the first is called by the culprit, and each other by the last
  // The rest comes from the source's diff.
  bool line_changed = false;
  std::vector<std::string> hunk;  // a header and lines of a unified diff, around `line`
};

// A cost broken down by function. The culprits' changes and `rest` add up to `total`. Culprits are
// sorted by how far they moved in the direction of `total`, except that suspects (see culprits.h)
// may come first.
struct Blame {
  Cost cost = Cost::ir;
  std::vector<Culprit> culprits;
  std::int64_t rest = 0;
  std::int64_t total = 0;
  // Whether `total` is the change since the baseline. It is the whole cost instead if there is no
  // baseline, or if the baseline was already over the ceiling.
  bool of_change = false;
  // The files that changed, if no function that the test ran was edited. Otherwise it is empty.
  std::vector<std::string> changed_elsewhere;
};

enum class Status { unchanged, improved, warned, broken };
inline constexpr std::array<std::string_view, 4> status_names = {"unchanged", "improved", "warned",
                                                                 "broken"};

// The range of a metric's values over repeated runs of a test.
struct Spread {
  double low = 0;
  double high = 0;
  std::size_t runs = 0;
  std::size_t ignored = 0;  // the runs that were too far below the baseline to count as the best
};

// How a metric has moved over the recorded commits since the config's `drift_since`.
struct Drift {
  struct Step {
    std::string commit;
    std::string subject;
    double before = 0;
    double after = 0;
  };

  std::string since;  // the commit that it is counted from
  // The value at that commit, moved by as much as changes of the toolchain have moved the metric.
  double start = 0;
  double previous = 0;  // just before the change
  Margin max;
  std::vector<Step> steps;  // the commits that moved it, oldest first
};

// One metric of one measured test, compared with its limits and with the baseline.
struct MetricComparison {
  const Metric* metric = nullptr;
  double current = 0;  // from the best run, if there were several
  std::optional<double> baseline;
  Status status = Status::unchanged;
  bool over_ceiling = false;           // `max` is exceeded, which a new baseline does not fix
  bool over_increase = false;          // `max_increase` is exceeded
  std::optional<double> max;           // the ceiling, if there is one
  std::optional<Margin> max_increase;  // absent without a baseline, since it cannot apply
  std::optional<double> headroom;  // the unused percentage of the nearest limit; may be negative
  // The rise in the count that is noise. It is present if it allows more than `max_increase` does.
  std::optional<double> noise_floor;
  std::optional<Spread> spread;  // present if the runs gave different values
  Blame blame;                   // empty if the status is `unchanged`
  // Set if `max_drift` is exceeded, and this change adds to it.
  std::shared_ptr<const Drift> drift;
  std::vector<double> trend;  // its recorded values, oldest first; only if it moved
};

// In the order that reports list them. `error` is a test that could not be measured or compared.
enum class TestState { error, regressed, warned, improved, added, missing, skipped, unchanged };
inline constexpr std::array<std::string_view, 8> test_state_names = {
    "error", "regressed", "warned", "improved", "new", "missing", "skipped", "unchanged"};

struct TestVerdict {
  std::string id;
  TestState state = TestState::unchanged;
  // Both point into the Results that were judged. `result` is null for a test that was removed,
  // and `baseline` for one that is new. Both are null for a test that the config now leaves out.
  // A baseline test that now skips itself is `missing`.
  const TestResult* result = nullptr;
  const TestResult* baseline = nullptr;
  MatchedBy matched_by = MatchedBy::id;  // how `baseline` was found
  std::optional<Cause> cause;            // present if the state is `error`, `missing` or `skipped`
  bool fails = false;  // it fails the gate; for a missing test the config decides that
  std::vector<MetricComparison> comparisons;  // in the order of metrics()
  Blame instructions;                         // filled for every measured test, whatever its state
};

// What a whole test, or one of its functions, costs at each size of a series.
struct GrowthCurve {
  // Its share of the test at a size far beyond the measured ones.
  struct Forecast {
    std::uint64_t size = 0;
    double share = 0;  // from 0 to 1
  };

  std::string function;  // empty for the whole test
  std::string object;
  std::string file;
  int line = 0;
  std::vector<std::optional<double>> costs;  // absent where it is below the results' cut-off
  std::vector<std::optional<double>> costs_before;
  GrowthRange growth;
  std::optional<GrowthRange> growth_before;
  Status status = Status::unchanged;  // `broken` if it is proved to exceed the limit, and `warned`
                                      // if it may
  std::optional<Forecast> forecast;   // only for a function that is proved to exceed the limit
};

// The growth of one metric over a series.
struct GrowthComparison {
  const Metric* metric = nullptr;
  GrowthRange growth;  // the highest of the whole test and its functions
  std::optional<GrowthRange> growth_before;
  std::optional<Growth> limit;
  bool limit_is_baseline = false;  // no rule sets it
  Status status = Status::unchanged;
  GrowthCurve total;
  std::vector<GrowthCurve> functions;  // those over the limit first, then the fastest growing

  // The curve that explains the status, or else the fastest growing one.
  const GrowthCurve& first_curve() const;
};

struct SeriesVerdict {
  std::string id;  // with "{n}" in place of the size
  // `warned` includes sizes that cannot decide. `skipped` is a series that could not be judged.
  TestState state = TestState::unchanged;
  std::optional<SeriesCause> cause;      // why it is `skipped`, or why it cannot be judged in full
  std::vector<std::uint64_t> sizes;      // those that were measured
  std::vector<const TestResult*> tests;  // one for each size
  std::vector<GrowthComparison> comparisons;
  std::vector<std::uint64_t> better_sizes;  // present if the sizes cannot decide

  bool fails() const { return state == TestState::regressed; }
  // Whether it grows faster than in the baseline.
  bool exceeds_baseline() const;
};

// One function that is the first culprit of several regressed tests.
struct CommonCause {
  Culprit culprit;  // taken from the test in which the first of `costs` changed most
  std::vector<Cost> costs;
  std::size_t tests = 0;
};

// An edit and the test that it affects. An edit that affects several tests is listed for each.
struct ReviewedEdit {
  Edit edit;
  std::optional<std::string> test;  // absent if the edit affects the gate as a whole
};

// How a change alters the gate itself, compared with the merge base's baseline and budgets.
struct Review {
  std::string base;  // names the merge base, such as "1a2b3c4d5e of origin/main"
  // The tests that pass only because the baseline or a budget was edited.
  std::vector<TestVerdict> accepted;
  std::vector<ReviewedEdit> edits;

  bool empty() const { return accepted.empty() && edits.empty(); }
};

// Everything that a report shows.
struct Verdict {
  ExitCode exit_code = ExitCode::passed;
  bool has_baseline = false;
  std::vector<Problem> problems;  // each makes the exit code 2 or 3
  std::vector<Notice> notices;    // a changed toolchain comes first
  std::vector<CommonCause> common_causes;
  std::vector<TestVerdict> tests;  // sorted by state, then by the size of the change, then by id
  // The programs' set-ups, in the same order. One that could not be checked is `skipped`, with a
  // notice, unless a rule asks to fail on it.
  std::vector<TestVerdict> setups;
  std::vector<SeriesVerdict> series;  // sorted by state, then by id
  std::optional<Review> review;
  std::string accept_command;  // empty if there is nothing to accept, or no stored baseline
  double seconds = 0;

  // Of the tests, without the set-ups.
  std::size_t count(TestState state) const;
  // The tests, and then the set-ups.
  std::vector<const TestVerdict*> tests_and_setups() const;

  template <typename Kind>
  bool has_notice() const {
    return std::ranges::any_of(notices,
                               [](const Notice& one) { return std::holds_alternative<Kind>(one); });
  }
};

}  // namespace grindgate
