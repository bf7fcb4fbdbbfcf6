#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/renames.h"
#include "model/results.h"

// Decides which baseline entry belongs to which test of a run. Judging and accepting must agree on
// that, so both use this.
namespace grindgate {

enum class MatchedBy { id, parameter, profile };

struct Match {
  const TestResult* entry = nullptr;  // null if the test is new
  MatchedBy by = MatchedBy::id;       // `parameter` and `profile` mean that the ids differ
};

// It points into the results and the baseline.
struct Matching {
  std::map<std::string, Match> matches;  // by the id of the run's test or set-up
  // The measured entries that belong to no test, although the run would have had their tests.
  std::vector<const TestResult*> gone;
  // New tests that resemble one of those entries, but not enough to be judged against it.
  std::vector<Rename> possible_renames;
  // The groups whose cases had to be matched by index, although their number changed.
  std::vector<std::string> resized_groups;

  Match find(const std::string& id) const;
};

// A parameterised case gets the entry of its group that has the same parameter, if that parameter
// is unique in the group on both sides. Other tests get the entry with their id or, failing that,
// one that is gone and has a similar profile. In a merge base's results, an entry may be a test
// that was not measured.
Matching match_tests(const Results& results, const Results& baseline);

// The entry for one test, by parameter or id, while the rest of the run is not known. May be null.
const TestResult* entry_for(const TestResult& test, const Results& baseline);

// The keys of Conditions::settings that a target has if it is split into cases, and earlier
// releases measured it as one test. The second is only for Google Benchmark.
inline constexpr const char* framework_setting = "framework";
inline constexpr const char* iterations_setting = "iterations";
// The key that only a target with `inputs` has.
inline constexpr const char* inputs_setting = "inputs";

inline bool is_split(const Conditions& conditions) {
  return conditions.settings.contains(framework_setting);
}

// Whether the results have both the cases of this target and, for a baseline from before the split,
// the whole program as one test.
bool has_whole_beside_cases(const Results& results, const std::string& target);

// The conditions under which that one test was measured.
Conditions conditions_of_whole(Conditions of_cases);

}  // namespace grindgate
