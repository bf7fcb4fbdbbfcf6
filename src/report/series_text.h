#pragma once

#include <string>
#include <vector>

#include "model/verdict.h"
#include "report/terminal_writer.h"

// The growth of a series, in words.
namespace grindgate {

std::string series_cause_text(const SeriesCause& cause);

// "n²", or "n to n²" if the sizes cannot decide.
std::string growth_text(const GrowthRange& range);

// "instructions: n² (limit n log n)"
std::string growth_heading(const GrowthComparison& comparison);

// "insert grows as n² (was n): 4% of the test at n=128, about 97% at n=100,000 (extrapolated)"
std::string curve_text(const SeriesVerdict& series, const GrowthComparison& comparison,
                       const GrowthCurve& curve);

// The comparisons that put the series in its state, the broken ones first.
std::vector<const GrowthComparison*> deciding_growths(const SeriesVerdict& series);
// The first few curves that put the comparison in its status.
std::vector<const GrowthCurve*> deciding_curves(const GrowthComparison& comparison);

// One line: what fails or is in doubt, or else how the series grows.
std::string summary_of(const SeriesVerdict& series);
// What the user can do about a doubt or a failure. It may be empty.
std::string advice_for(const SeriesVerdict& series);
// The command that measures all its sizes, or an empty string if that is unknown.
std::string reproduce_series(const SeriesVerdict& series);

// Everything about a series that failed or is in doubt, for the console and for JUnit.
void write_series(TerminalWriter& writer, std::size_t indent, const SeriesVerdict& series);

}  // namespace grindgate
