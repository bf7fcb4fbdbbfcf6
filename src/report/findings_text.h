#pragma once

#include <string>
#include <vector>

#include "model/findings.h"
#include "model/verdict.h"

// The sentences for what judge/ finds. They quote names and messages from the user's files as they
// are, so each report must escape them for its own format.
namespace grindgate {

// The first line of a cause can be shown without the others.
std::string describe(const Cause& cause);
std::string describe(const Problem& problem);
std::string describe(const Notice& notice);
std::string describe(const Edit& edit);

// The description of the test's cause, or an empty string if it has none.
std::string cause_text(const TestVerdict& test);
std::vector<std::string> problem_texts(const Verdict& verdict);
// The verdict's notices, and those that name the tests whose runs disagree.
std::vector<std::string> notice_texts(const Verdict& verdict);
// One line for each distinct edit, with the tests that it affects. Reports may show only the first
// lines, so edits of the whole gate come first, followed by those that affect the most tests.
std::vector<std::string> edit_texts(const Review& review);
// One text for each distinct warning about the figures, with the tests that have it.
std::vector<std::string> warning_texts(const std::vector<const TestResult*>& tests);
std::vector<std::string> warning_texts(const Verdict& verdict);
// Which baseline entry the test is judged against. It is empty if that is simply the test's own.
std::string match_text(const TestVerdict& test);

}  // namespace grindgate
