#pragma once

#include <string>
#include <vector>

#include "model/trend.h"
#include "report/reports.h"

namespace grindgate {

// What "grindgate history" and "grindgate bisect" print, safe for a CI log.
std::string history_text(const History& history, const std::vector<Trend>& trends,
                         const Terminal& terminal);
std::string bisection_text(const Bisection& bisection, const Terminal& terminal);

// The text of history.html.
std::string history_page(const History& history, const std::vector<Trend>& trends);

// Phrases that these share.

// "2026-03-01", in UTC.
std::string date_text(const HistoryCommit& commit);
// "18 of 20 commits are recorded, from 1a2b3c4d5e (2026-03-01) to 5e4d3c2b1a (2026-04-01)."
std::string coverage_text(const History& history);
// "in parse_row", "perhaps in parse_row", "conditions changed", or an empty text.
std::string step_cause_text(const Trend& trend, const Step& step);
// Whether a trailer accepted the step, and how many other commits it may come from. May be empty.
std::string step_remarks(const History& history, const Trend& trend, const Step& step);
// Whether the conditions changed at some point, so that the whole change may not be the code's.
bool spans_conditions(const Trend& trend);

}  // namespace grindgate
