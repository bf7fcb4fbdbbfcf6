#pragma once

#include <string>

#include "model/results.h"

namespace grindgate {

// Null if there is no such test.
const TestResult* find_test(const Results& results, const std::string& id);
const TestResult* find_setup(const Results& results, const std::string& id);
const TestResult* find_test_or_setup(const Results& results, const std::string& id);
// The result that stands for the test's whole target, as when its program could not be started.
const TestResult* find_whole_target(const Results& results, const std::string& id);

// Whether the test was neither measured nor skipped.
bool has_error(const TestResult& test);

// Reads "I/N".
Shard parse_shard(const std::string& text);

// Whether the results are one shard of several.
bool is_lone_shard(const Results& results);

// Whether the run's filters and exclusions let the id through.
bool is_selected(const Results& results, const std::string& id);

// Whether the results would have a test of this id if it existed. That is never known of a lone
// shard, a run with a problem or a target that failed as a whole.
bool would_have(const Results& results, const std::string& id);

// Whether the results have a test of the target.
bool has_target(const Results& results, const std::string& target);

// Whether the results lack the whole target, perhaps only because the user named other programs.
bool may_have_omitted(const Results& results, const std::string& target);

// Whether the results show that a test does not exist: they lack it, and would have it if it did.
bool is_gone(const Results& results, const std::string& id);

}  // namespace grindgate
