#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "model/history.h"
#include "model/verdict.h"

// What "grindgate history" and "grindgate bisect" report.
namespace grindgate {

// A noticeable change in a metric between two neighbouring points of a test's history.
struct Step {
  std::size_t from = 0;  // indices into TestHistory::points
  std::size_t to = 0;
  double before = 0;
  double after = 0;
  std::size_t rank = 0;        // among all the steps of all trends, from 0 for the largest
  std::optional<Blame> blame;  // only for the largest steps, and if the conditions stayed the same
};

// One metric of one test over time.
struct Trend {
  const TestHistory* test = nullptr;
  const Metric* metric = nullptr;
  double first = 0;
  double last = 0;
  std::vector<Step> steps;  // oldest first
};

// Finding a culprit means reading two records, so only so many steps get one.
inline constexpr std::size_t steps_with_culprits = 500;

// One commit that a bisection looked at.
struct BisectPoint {
  HistoryCommit commit;
  std::optional<double> value;  // absent if it was passed over
  bool is_recorded = false;
  std::string cause;  // why it was passed over
};

struct Bisection {
  std::string id;
  std::vector<BisectPoint> points;  // oldest first, from the good commit to the bad one
  // The commits that may be the first to break the limit, oldest first. There are several only if
  // all but the last had to be passed over.
  std::vector<HistoryCommit> suspects;
  MetricComparison since_good;  // the last suspect, compared with the good commit
  MetricComparison step;        // the same, compared with the last commit that is within the limit
  std::vector<Difference> toolchain_changes;  // in that step
  std::size_t builds = 0;
};

}  // namespace grindgate
