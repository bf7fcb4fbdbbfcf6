#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/budgets.h"
#include "model/verdict.h"

// Checks that concern a run as a whole and not a single test.
namespace grindgate {

struct Comparability {
  // The targets that cannot be compared, each with the settings that differ from the baseline's.
  std::map<std::string, std::vector<Difference>> changed_settings;
  std::vector<Notice> notices;  // a changed toolchain comes first
};

// Compares the conditions of each target that has a measured test which is also in the baseline.
Comparability comparability(const Results& results, const Results& baseline,
                            const Matching& matching);

// The differences in the context of the targets that have a test or set-up which moved.
std::vector<Difference> context_changes(const Verdict& verdict, const Results& results,
                                        const Results& baseline);

// The budgets' patterns that match no test. A pattern is left out if a filter, a shard or an error
// could explain why it matches nothing.
std::vector<UnmatchedPattern> unmatched_patterns(const Results& results, const Budgets& budgets);

// The patterns that unmatched_patterns leaves out because other runs measure other targets, and
// that match nothing in the baseline either. The baseline may be null.
std::vector<UnmatchedPattern> unconfirmed_patterns(const Results& results, const Results* baseline,
                                                   const Budgets& budgets);

// Whether the results would have every test that a budget's pattern matches.
bool covers(const Results& results, const std::string& pattern);

}  // namespace grindgate
