#pragma once

#include <functional>
#include <string>
#include <vector>

#include "history/records.h"
#include "model/history.h"
#include "vcs/commits.h"

namespace grindgate {

struct HistoryQuery {
  CommitRange range;
  // Which tests and set-ups to read. The time and memory follow their number.
  std::function<bool(const std::string& id)> wants;
  // If this is given, each test has at most one history: the one whose conditions are those of
  // these results, or else nearest to them. same_conditions() tells which of the two it is.
  const Results* like = nullptr;
  // If this is given, it names the test that was recorded under a wanted id and with this digest of
  // a parameter. An empty name leaves those figures out.
  std::function<std::string(const std::string& id, std::string_view parameter)> test_of;
};

// Reads the recorded figures of a range. If the repository has no history, the result is empty and
// nothing is fetched. Throws an Error if the history is damaged.
History read_history(const Records& records, const HistoryQuery& query);

struct PointOfTest {
  const TestHistory* test;
  std::size_t point;
};
// The tests with their sites at some points of a history, for finding the culprit of a step.
std::vector<TestResult> tests_at(const Records& records, const History& history,
                                 const std::vector<PointOfTest>& points);

}  // namespace grindgate
