#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "discover/ctest/selection.h"
#include "discover/workload.h"

namespace grindgate::ctest {

// For each fixture whose set-up failed, the result to give a test that needs it.
using FailedFixtures = std::map<std::string, TestResult>;

// The result for a test that needs a failed fixture, or null if all that it needs were set up.
const TestResult* failed_fixture(const Entry& test, const FailedFixtures& failed);

// Turns the wanted tests into targets. `failed` is absent before the fixtures are set up, when
// required files may not exist yet.
Workload workload_of(const DiscoveryInput& input, const std::filesystem::path& build,
                     const BuildTests& listed, const std::optional<FailedFixtures>& failed);

}  // namespace grindgate::ctest
