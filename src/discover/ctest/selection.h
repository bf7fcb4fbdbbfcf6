#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "discover/ctest/fixtures.h"
#include "discover/ctest/identity.h"
#include "discover/workload.h"
#include "model/selection.h"

namespace grindgate::ctest {

// A build's tests. The first three vectors have an item for each test.
struct BuildTests {
  std::vector<Entry> tests;
  std::vector<Identity> identities;
  std::vector<bool> selected;       // by the request's BuildFilter
  std::vector<std::size_t> wanted;  // of those, the ones that the request's globs may match
};

using Lister = std::function<std::vector<Entry>(const BuildFilter&)>;

// Lists and identifies all the tests of the build in `folder`, and marks those that the request
// selects.
BuildTests list_tests(const Lister& list, const std::filesystem::path& folder,
                      const DiscoveryInput& input);

// The ids that the run covers. It leaves out the tests that a BuildFilter from the flags does not
// select, and the targets that other gates or the config measure, so that they are not reported as
// missing.
Selection selection_of(const BuildTests& listed, const DiscoveryInput& input);

// The tests that must run before and after the wanted ones.
RunOrder run_order(const BuildTests& listed);

// Whether it is a discovered test whose program is not built, so that its id cannot be known.
bool has_unknown_ids(const Entry& test);

// A glob for the real id of a case that CTest knows without its suite.
std::string in_any_suite(const Identity& identity);

}  // namespace grindgate::ctest
