#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "discover/program.h"
#include "discover/workload.h"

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
  std::vector<TestResult> settled;  // those whose outcome is known without running them
  // For each target name with a set-up, a copy of its program whose region is `setup`.
  std::deque<Program> setup_programs;
  std::vector<PlannedTest> setups;  // they point into `setup_programs`
  // The programs that have cases, but that the baseline still has as one test. That test points
  // here.
  std::deque<Program> whole_programs;
};

// The target with `size` in place of each "{n}". Throws an Error if it has none.
Target at_size(Target target, std::uint64_t size);

// Inspects the targets that the workload's filters may select from. `baseline` may be null.
Plan make_plan(const Workload& workload, const Workspace& workspace, const Results* baseline);

// Keeps only the shard's tests and set-ups, and fills in its `plan`. If `balanced` is set, the
// shards get about the same expected work. Otherwise a test's shard follows from its id, whatever
// other tests exist. A series stays whole, so that its shard can judge its growth.
void keep_shard(Plan& plan, Shard& shard, bool balanced, const Budgets& budgets = {});

}  // namespace grindgate
