#pragma once

#include "model/verdict.h"
#include "report/terminal_writer.h"

namespace grindgate {

// One test's verdict as plain text, for the console and for JUnit.

// A metric's values, change and limit, and their range if repeated runs disagree.
void write_comparison(TerminalWriter& writer, std::size_t indent,
                      const MetricComparison& comparison);
// The comparisons that put the test in its state, each with up to `culprits` culprits and the rest.
void write_comparisons(TerminalWriter& writer, std::size_t indent, const TestVerdict& test,
                       std::size_t culprits);
// What a test printed, in up to `lines` lines.
void write_output(TerminalWriter& writer, std::size_t indent, const TestResult& result,
                  std::size_t lines);
// The test's notes, and the command that measures it alone.
void write_next_steps(TerminalWriter& writer, std::size_t indent, const TestResult& result);

// "instructions 1,200 → 1,350 (+12.5%, limit +2%) in parse_row", or the first line of the cause.
std::string summary_of(const TestVerdict& test);

}  // namespace grindgate
