#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "app/ctest_survey.h"
#include "app/measuring.h"

namespace grindgate {

// By fixture, the result for a test that needs it.
using FailedFixtures = std::map<std::string, TestResult>;

// Null if all the fixtures that the test needs were set up.
const TestResult* failed_need(const ctest::Entry& test, const FailedFixtures& failed);

// Turns the wanted tests into targets. `failed` is absent before the fixtures are set up, when
// required files may not exist yet.
Workload workload_of(const Project& project, const Options& options,
                     const std::filesystem::path& build, const Survey& survey,
                     const std::optional<FailedFixtures>& failed);

}  // namespace grindgate
