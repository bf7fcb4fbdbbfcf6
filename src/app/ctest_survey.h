#pragma once

#include <string>
#include <vector>

#include "app/ctest_build.h"
#include "app/project.h"
#include "discover/ctest/fixtures.h"
#include "discover/ctest/identity.h"
#include "model/selection.h"

namespace grindgate {

// A build's tests. The first three vectors run in parallel.
struct Survey {
  std::vector<ctest::Entry> tests;
  std::vector<ctest::Identity> identities;
  std::vector<bool> selected;       // by the --ctest-* flags
  std::vector<std::size_t> wanted;  // of those, the ones to measure that --filter may match
};

// The --ctest-* flags that choose tests, as CTest spells them.
std::vector<std::string> ctest_selection(const Options& options);

Survey survey_of(const CtestBuild& build, const Project& project, const Options& options);

// What CTest's selection leaves out is not gone, nor are the targets of gates and of the config.
Selection selection_of(const Survey& survey, const Project& project, const Options& options);

// The tests that must run before and after the wanted ones.
ctest::RunOrder run_order(const Survey& survey);

// Without a command, a discovered test does not tell its id.
bool hides_its_ids(const ctest::Entry& test);

// Matches the real id of a doctest case that is in a suite.
std::string in_any_suite(const ctest::Identity& identity);

}  // namespace grindgate
