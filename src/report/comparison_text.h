#pragma once

#include <string>
#include <vector>

#include "model/verdict.h"

// The parts of a MetricComparison as text. A part that does not apply is an empty string.
namespace grindgate {

// "1,200 → 1,350", or only the current value if there is no baseline.
std::string values_text(const MetricComparison& comparison);

// "+12.3%", "+0.80 pp" for a rate, or "+512 B" if a percentage would be tiny or undefined.
std::string change_text(Unit unit, double before, double after);
std::string change_text(const MetricComparison& comparison);

// "2%", "0.5 pp" or "4,096 B".
std::string margin_text(Unit unit, const Margin& margin);

// The limits that are exceeded or, if none is, all that apply: "max 2.00 MiB, +2%".
std::string limits_text(const MetricComparison& comparison);
// The same for use outside a table, where a bare "+2%" would look like a change: "limit +2%".
std::string labelled_limits_text(const MetricComparison& comparison);

// A sparkline of the recorded values and the current one.
std::string trend_text(const MetricComparison& comparison);
// An introduction, and then a line for each of the commits that made up the drift.
std::vector<std::string> drift_lines(const MetricComparison& comparison);

// "1,200 to 1,950 in 3 runs". It is empty if the runs differ by less than the printed precision.
std::string spread_text(const MetricComparison& comparison);

// Which of the runs that disagree is judged: "the best run is judged".
std::string judged_run_text(const MetricComparison& comparison);

}  // namespace grindgate
