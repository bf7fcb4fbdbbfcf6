#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/results.h"
#include "util/error.h"

namespace grindgate {

// A site's part in a change or, without a baseline, in a total.
struct Culprit {
  std::string object;
  std::string function;
  std::string file;
  int line = 0;
  std::optional<std::uint64_t> before;  // absent: no baseline, or below its cut-off
  std::optional<std::uint64_t> after;   // absent: below this run's cut-off
  std::int64_t change = 0;              // the least that it certainly changed
  std::uint64_t calls_before = 0;       // 0 where unknown, as is calls_after
  std::uint64_t calls_after = 0;
  bool is_new = false;  // it certainly had none of this cost in the baseline
};

// Culprits, largest first in the direction of the change unless suspects lead, and `rest` add up to
// `total`.
struct Blame {
  Cost cost = Cost::ir;
  std::vector<Culprit> culprits;
  std::int64_t rest = 0;
  std::int64_t total = 0;
  bool of_change = false;  // else of the whole figure: no baseline, or an old breach of a ceiling
};

enum class Status { steady, improved, warned, broken };

// One metric of one measured test.
struct MetricComparison {
  const Metric* metric = nullptr;
  double current = 0;
  std::optional<double> baseline;
  Status status = Status::steady;
  std::string change;              // "+12.3%", "+0.80 pp", "+512 B"; empty without a baseline
  std::string limit;               // the broken limit, else those in force: "max 2.00 MiB", "+2%"
  bool over_ceiling = false;       // accepting will not cure it
  std::optional<double> headroom;  // percent of the nearest limit still unused; below 0 if over
  std::string spread;  // "1,200 to 1,950 in 3 runs" where runs disagree; `current` is the best
  Blame blame;         // filled unless steady
};

// In the order that reports list them. `error` is a test that could not be measured or compared.
enum class TestState { error, regressed, warned, improved, added, missing, skipped, unchanged };
inline constexpr std::array<std::string_view, 8> test_state_names = {
    "error", "regressed", "warned", "improved", "new", "missing", "skipped", "unchanged"};

struct TestVerdict {
  std::string id;
  TestState state = TestState::unchanged;
  // Both point into the Results that were judged. `result` is null for a test that is gone, and
  // `baseline` for one that is new. A baseline test that now skips itself is `missing`.
  const TestResult* result = nullptr;
  const TestResult* baseline = nullptr;
  std::string cause;                          // of `error`, `missing` and `skipped`
  bool fails = false;                         // it makes the gate fail, as `missing` may
  std::vector<MetricComparison> comparisons;  // in the order of metrics()
  Blame instructions;  // for any measured test: the function diff, or its largest sites
};

// One function that is the first culprit of several regressed tests.
struct CommonCause {
  Culprit culprit;  // as in the test where it changed most
  Cost cost = Cost::ir;
  std::size_t tests = 0;
};

// What a change does to the gate itself, against the base branch's baseline and budgets.
struct Review {
  std::string base;                  // what it was compared with, such as "origin/main"
  std::vector<TestVerdict> excused;  // pass only because the baseline or a budget was edited
  std::vector<std::string> edits;    // a loosened limit or a dropped test, a line each
};

// Everything that a report shows.
struct Verdict {
  ExitCode exit_code = ExitCode::passed;
  std::string headline;               // "2 of 100 tests are over budget"
  std::vector<std::string> problems;  // of the whole run; each makes the exit 2 or 3
  std::vector<std::string> notices;   // a changed toolchain first
  std::vector<CommonCause> common_causes;
  std::vector<TestVerdict> tests;  // by state, the worst change first, then by id
  std::optional<Review> review;
  std::string accept_command;  // empty where there is nothing to accept, or no stored baseline
  double seconds = 0;

  std::size_t count(TestState state) const;
};

}  // namespace grindgate
