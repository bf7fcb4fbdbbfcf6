#pragma once

#include <string>

#include "model/results.h"

namespace grindgate {

// Null if there is no such test.
const TestResult* find_test(const Results& results, const std::string& id);
const TestResult* find_setup(const Results& results, const std::string& id);

// Whether the test was neither measured nor skipped.
bool has_error(const TestResult& test);

// Reads "I/N".
Shard parse_shard(const std::string& text);

// Whether the results are one shard of several.
bool is_lone_shard(const Results& results);

// Whether the results show that a test does not exist: they lack it, and would have it if it did.
// A single shard, a run with a problem and a target that failed as a whole cannot show that.
bool is_gone(const Results& results, const std::string& id);

}  // namespace grindgate
