#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cache/result_cache.h"
#include "exec/measure.h"

namespace grindgate {

// One command's use of the result cache: the tests' keys, and which results may be stored.
class CachedTests {
 public:
  // The profiles of reused tests go into `profiles`.
  CachedTests(ResultCache& cache, const ExecContext& context, std::filesystem::path profiles);

  std::optional<TestResult> find(const PlannedTest& test);
  // Call this after tests have run, and before the following three.
  void look_again() { cache_.files().look_again(); }
  // Whether the result that find() gave would still be found.
  bool still_holds(const PlannedTest& test) { return cache_.still_holds(key_of(test)); }
  // Removes that result if the test's reruns have shown it to be unsteady.
  void check_reruns(const PlannedTest& test, const TestResult& result);
  // Stores the result, which includes any reruns, if it was measured and steady.
  void store(const PlannedTest& test, const TestResult& result, const Recordings& recordings);

  // Says which measured tests were not stored, and why. Empty if all were.
  std::string notice() const;

 private:
  std::string key_of(const PlannedTest& test);

  ResultCache& cache_;
  const Installation& installation_;
  std::filesystem::path profiles_;
  std::string context_;
  std::map<const Program*, std::string> program_keys_;
  std::map<std::string, std::string> obstacles_;  // by the test's id
};

}  // namespace grindgate
