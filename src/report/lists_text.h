#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/metrics.h"

// Lists of tests and tools, as parts of a sentence.
namespace grindgate {

// "a, b and c", or "12 tests, such as a, b and c".
std::string some_tests(const std::vector<std::string>& ids);
// "callgrind and massif"
std::string tools_text(const std::set<Tool>& tools);

// Each text with the tests that it concerns, those with the most tests first.
std::vector<std::pair<std::string, std::vector<std::string>>> largest_groups_first(
    const std::map<std::string, std::vector<std::string>>& tests_by_text);

}  // namespace grindgate
