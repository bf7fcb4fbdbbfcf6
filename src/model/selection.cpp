#include "model/selection.h"

#include <algorithm>

#include "model/sizes.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {

namespace {

const TestResult* find_by_id(const std::vector<TestResult>& tests, const std::string& id) {
  const auto found = std::ranges::lower_bound(tests, id, {}, &TestResult::id);
  return found != tests.end() && found->id == id ? &*found : nullptr;
}

}  // namespace

const TestResult* find_test(const Results& results, const std::string& id) {
  return find_by_id(results.tests, id);
}

const TestResult* find_setup(const Results& results, const std::string& id) {
  return find_by_id(results.setups, id);
}

const TestResult* find_test_or_setup(const Results& results, const std::string& id) {
  const TestResult* test = find_test(results, id);
  return test != nullptr ? test : find_setup(results, id);
}

const TestResult* find_whole_target(const Results& results, const std::string& id) {
  const TestResult* target = find_test(results, target_of(id));
  return target != nullptr ? target : find_test(results, without_size(target_of(id)));
}

bool has_error(const TestResult& test) {
  return test.outcome != Outcome::measured && test.outcome != Outcome::skipped;
}

Shard parse_shard(const std::string& text) {
  const auto parts = split(text, '/');
  const auto index = parts.size() == 2 ? whole_number(trim(parts[0])).value_or(0) : 0;
  const auto count = parts.size() == 2 ? whole_number(trim(parts[1])).value_or(0) : 0;
  if (index < 1 || index > count || count > 10000)
    throw bad_input("--shard {}: give I/N, with I from 1 to N and N at most 10,000", text);
  return {static_cast<int>(index), static_cast<int>(count)};
}

bool is_lone_shard(const Results& results) { return results.shard && results.shard->count > 1; }

bool is_selected(const Results& results, const std::string& id) {
  return results.selections.empty() ||
         std::ranges::any_of(results.selections, [&](const Selection& selection) {
           return (selection.filters.empty() || glob_match_any(selection.filters, id)) &&
                  !glob_match_any(selection.excluded, id);
         });
}

bool would_have(const Results& results, const std::string& id) {
  if (results.tests.empty() || !results.problems.empty() || is_lone_shard(results)) return false;
  const TestResult* whole_target = find_whole_target(results, id);
  if (whole_target != nullptr && has_error(*whole_target)) return false;
  return is_selected(results, id);
}

bool has_target(const Results& results, const std::string& target) {
  const std::string prefix = target + "::";
  const auto first = std::ranges::lower_bound(results.tests, prefix, {}, &TestResult::id);
  return (first != results.tests.end() && first->id.starts_with(prefix)) ||
         find_test(results, target) != nullptr;
}

bool may_have_omitted(const Results& results, const std::string& target) {
  return !has_target(results, target) && !results.selections.empty() &&
         std::ranges::all_of(results.selections, &Selection::some_targets);
}

bool is_gone(const Results& results, const std::string& id) {
  return find_test(results, id) == nullptr && would_have(results, id);
}

}  // namespace grindgate
