#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/verdict.h"

namespace grindgate {

// Phrases and selections that several reports share.

// The start and end of a text, after clean_text, in at most `lines` lines of at most 200 bytes. One
// of the lines says how many were left out.
std::vector<std::string> excerpt(std::string_view text, std::size_t lines);
std::string first_line(std::string_view text);

// "src/parser.cpp:42" or, if the file is unknown, the name of the binary.
std::string place_of(const std::string& file, int line, const std::string& object = "");
// "is the first culprit of 12 tests (instructions)"
std::string common_cause_text(const CommonCause& cause);
// "2 regressed", "1 new", "97 unchanged"
std::vector<std::string> state_counts(const Verdict& verdict);

// The tests in one state, in the verdict's order. Set-ups follow them if they moved or are errors.
std::vector<const TestVerdict*> tests_in(const Verdict& verdict, TestState state);
// "instructions 1,200 → 1,350, peak heap 4,096 B", or an empty string without such figures.
std::string main_figures(const TestVerdict& test);
// The set-ups that have figures and that tests_in does not list.
std::vector<const TestVerdict*> quiet_setups(const Verdict& verdict);
// The comparisons that put a test in its state, the broken ones first.
std::vector<const MetricComparison*> deciding_comparisons(const TestVerdict& test);
// The deciding comparisons that have culprits, and only the first for each cost.
std::vector<const MetricComparison*> blamed_comparisons(const TestVerdict& test);
// Whether a test fails by exceeding a ceiling, which accepting a new baseline does not fix.
bool breaks_ceiling(const Verdict& verdict);

// One row of a table of culprits, formatted for display.
struct BlameRow {
  std::string function;  // empty in the row for everything else
  std::string place;
  std::string before;
  std::string after;
  std::string amount;      // "+1,200", "at least +1,200", "unknown", or "1,200" of a total
  std::string calls;       // "1 → 4,000", "12" or empty
  std::int64_t value = 0;  // `amount` as a number
  const Culprit* culprit = nullptr;  // points into the blame; null for everything else
  // Remarks on the function, such as "test code" and "was parse_row".
  std::vector<std::string> labels;
  bool line_changed = false;  // the line in `place` was added or edited
  // The calls that the cost took, outermost first: "a now calls b 40,000 times (was 12)".
  std::vector<std::string> path;
  std::vector<std::string> hunk;  // a header and clean lines of a unified diff; may be empty
};

// The first `limit` culprits and, unless it is zero, a row for everything else. The rows add up to
// the blame's total. A change gets more rows for culprits of 10% of it, and while the rest is 15%.
std::vector<BlameRow> blame_rows(const Blame& blame, std::size_t limit);
// What to read before a table of culprits: that the change is in the test's own code, that no
// executed line changed, or that no culprit explains it. Otherwise it is empty.
std::string caveat_of(const Blame& blame);

struct LikelyCulprit {
  std::string qualifier;  // "perhaps " if the function is only a suspect, and otherwise empty
  std::string function;
};

// The function to name in a one-line summary: the first culprit or, failing that, the first
// suspect.
std::optional<LikelyCulprit> likely_culprit(const Blame& blame);
// An amount of the blame's cost, signed if the blame is for a change.
std::string amount_of(const Blame& blame, std::int64_t value);

inline constexpr std::string_view everything_else = "everything else";
inline constexpr std::string_view ceiling_advice =
    "Accepting does not lift a ceiling: lower the cost, or raise the max in the config.";

}  // namespace grindgate
