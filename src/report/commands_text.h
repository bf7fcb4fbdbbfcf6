#pragma once

#include <optional>
#include <string>

#include "model/results.h"
#include "model/verdict.h"

namespace grindgate {

// What the smaller commands print. Each text ends in a newline and is safe for a CI log.

// Names a results file and its age, since the last results in a folder may not be the last run's.
std::string source_text(const std::string& file, double age_seconds);

std::string import_text(const Results& results, const std::string& results_path);

// One line of `doctor`'s list, and the line that ends it.
enum class CheckResult { ok, note, problem };
std::string check_text(CheckResult result, const std::string& text);
std::string checks_summary(std::size_t problems);

// The rest have no newline.
// `running` is the id of a test, or empty.
std::string progress_text(std::size_t done, std::size_t total, std::optional<double> seconds_left,
                          const std::string& running = "");
// A test that fails the gate, while others are still to be measured.
std::string early_failure_text(const TestVerdict& test);
// How many results came from the cache, in the run and in its merge base, which may be null. Empty
// if none did.
std::string reuse_text(const Results& results, const Results* base);

}  // namespace grindgate
