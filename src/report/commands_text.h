#pragma once

#include <optional>
#include <string>

#include "model/results.h"

namespace grindgate {

// What the smaller commands print. Each text ends in a newline and is safe for a CI log.

// Names a results file and its age, since the last results in a folder may not be the last run's.
std::string source_text(const std::string& file, double age_seconds);

std::string import_text(const Results& results, const std::string& results_path);

// One line of `doctor`'s list, and the line that ends it.
enum class CheckResult { ok, note, problem };
std::string check_text(CheckResult result, const std::string& text);
std::string checks_summary(std::size_t problems);

// This one has no newline.
std::string progress_text(std::size_t done, std::size_t total, std::optional<double> seconds_left);

}  // namespace grindgate
