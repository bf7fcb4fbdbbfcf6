#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "discover/program.h"

namespace grindgate {

struct PlannedTest {
  std::string id;
  const Program* program = nullptr;
  const Case* test_case = nullptr;
  double expected_ir = 0;  // from the baseline; it is only used to order and split the work
};

// The selected tests of some targets.
struct Plan {
  std::deque<Program> programs;
  std::vector<PlannedTest> tests;   // those to run; they point into `programs`
  std::vector<TestResult> settled;  // disabled cases, and targets that cannot be measured
};

// Discovers the targets that the filters may select from. `baseline` may be null.
Plan make_plan(const std::vector<Target>& targets, const std::vector<std::string>& filters,
               const Results* baseline);

// Reads "I/N".
Shard parse_shard(const std::string& text);
// Keeps the shard's tests, and fills in its `plan`. `balanced` evens out the expected work;
// otherwise a test's shard follows from its id alone, whatever other tests there are.
void keep_shard(Plan& plan, Shard& shard, bool balanced);

}  // namespace grindgate
