#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "discover/ctest/listing.h"
#include "discover/workload.h"

// Meson's tests are described as CTest's are, so that both get their ids and settings in one way.
namespace grindgate::meson {

// Reads meson-info/intro-tests.json, and returns the tests that the filter selects. A test's
// labels are its suites.
std::vector<ctest::Entry> read_tests(std::string_view text, const BuildFilter& filter);

// The workload of a request whose source is a Meson build. Meson itself is not run.
Workload list_workload(const DiscoveryInput& input);

}  // namespace grindgate::meson
