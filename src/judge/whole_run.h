#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/budgets.h"
#include "model/verdict.h"

// What can only be said of a run as a whole.
namespace grindgate {

struct Comparability {
  std::map<std::string, std::string> obstacles;  // by target: the settings that differ
  std::vector<std::string> notices;              // a changed toolchain first
};

// Looks only at targets that have a measured test on both sides.
Comparability comparability(const Results& results, const Results& baseline);

// A problem for each pattern of a budget that an unfiltered whole run should have a test for.
std::vector<std::string> unmatched_patterns(const Results& results, const Budgets& budgets);

// Empty where no test's runs disagree.
std::string unsteady_notice(const std::vector<TestVerdict>& tests);

// One line that gives the reason for the verdict's exit code.
std::string headline_of(const Verdict& verdict);

}  // namespace grindgate
