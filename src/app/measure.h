#pragma once

#include <filesystem>
#include <string>

#include "app/console.h"
#include "app/project.h"
#include "app/requests.h"
#include "discover/workload.h"

namespace grindgate {

// Where and how a workload is measured.
struct MeasureSetup {
  std::filesystem::path scratch;  // an absolute folder for the raw profiles
  Workspace workspace;
  // The folder that source paths are made relative to. If it is empty, that is the repository
  // around the current directory.
  std::string source_root;
  // Unset where two commits are compared, so that a test falls into the same shard in both.
  bool balance_shards = true;
  bool filters_must_match = true;

  // Otherwise it is a checkout of some commit, whose results are compared but not judged.
  bool is_work_tree() const { return source_root.empty(); }
};

// Measures the workload, and measures again each test that breaks one of the project's budgets.
// Results that the request's cache has are reused.
Results measure_workload(const Project& project, const MeasureRequest& request,
                         const Workload& workload, const MeasureSetup& setup, Console& console);

// Finds the request's tests, and measures them in the same way.
Results measure_tests(const Project& project, const MeasureRequest& request,
                      const MeasureSetup& setup, Console& console);

// Fills in each test's `reproduce`.
void add_reproduce_commands(Results& results, const Project& project, const RunRequest& request);

}  // namespace grindgate
