#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/verdict.h"

namespace grindgate {

// The wording that the reports share. All text that comes from here is clean.

// The number of characters.
std::size_t width_of(std::string_view text);
// One line of at most `width` characters. The middle goes, as the end of a name tells most.
std::string shorten(std::string_view name, std::size_t width);
// The first and last of a text's lines, `lines` in all and none over 200 bytes, saying what is cut.
std::vector<std::string> excerpt(std::string_view text, std::size_t lines);
std::string first_line(std::string_view text);

// "src/parser.cpp:42", else the object, else nothing.
std::string place_of(const std::string& file, int line, const std::string& object = "");
// "1,200 → 1,350", or the current figure alone without a baseline.
std::string figures_of(const MetricComparison& comparison);
// "is the first culprit of 12 tests (instructions)"
std::string claim_of(const CommonCause& cause);
// "2 regressed", "1 new", "97 unchanged"
std::vector<std::string> tally_of(const Verdict& verdict);

// The tests in one state, in the verdict's order.
std::vector<const TestVerdict*> tests_in(const Verdict& verdict, TestState state);
// The readings that put a test in its state, the broken ones first.
std::vector<const MetricComparison*> deciding_comparisons(const TestVerdict& test);
// Those of them with culprits, one for each cost.
std::vector<const MetricComparison*> blamed_comparisons(const TestVerdict& test);
// Whether a ceiling is broken, which accepting does not cure.
bool breaks_ceiling(const Verdict& verdict);

struct BlameRow {
  std::string function;  // empty in the row for everything else
  std::string place;
  std::string before;
  std::string after;
  std::string amount;  // "+1,200", "at least +1,200", "unknown", or "1,200" of a total
  std::string calls;   // "1 → 4,000", "12" or empty
  std::int64_t value = 0;
};

// The first `limit` culprits and, unless it is zero, a row for the rest: they add up to the total.
std::vector<BlameRow> blame_rows(const Blame& blame, std::size_t limit);
// Why a blame has no first culprit, and what its first rows are instead; else empty.
std::string caveat_of(const Blame& blame);
// The function to name where there is room for one: the first culprit, else the first suspect.
struct Lead {
  std::string hedge;     // "perhaps " for a suspect
  std::string function;  // empty if there is neither
};
Lead lead_of(const Blame& blame);
// An amount of the blame's cost, signed if the blame is for a change.
std::string amount_of(const Blame& blame, std::int64_t value);

inline constexpr std::string_view below_cutoff = "below cut-off";
inline constexpr std::string_view everything_else = "everything else";
inline constexpr std::string_view ceiling_advice =
    "Accepting does not lift a ceiling: lower the cost, or raise the max in the config.";

}  // namespace grindgate
