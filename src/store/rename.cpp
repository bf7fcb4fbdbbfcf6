#include "store/rename.h"

#include <algorithm>

#include "model/selection.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Records the conditions of the entry under its new target.
void move_conditions(const Results& old, TestResult& entry, const std::string& id, Results& now) {
  if (!old.conditions.contains(target_of(entry.id))) return;
  const Conditions& before = conditions_for(old, entry.id);
  const Conditions& after = now.conditions.emplace(target_of(id), before).first->second;
  if (const auto changes = differences(before.settings, after.settings); !changes.empty()) {
    throw refusal("cannot move {} to {}, which has other settings: {}. Run the test and accept it",
                  entry.id, target_of(id), describe_differences(changes));
  }
  const auto toolchain = toolchain_for(old, entry);
  entry.toolchain.clear();
  for (const Difference& change : differences(after.toolchain, toolchain)) {
    if (change.after) entry.toolchain[change.key] = *change.after;
  }
}

void check_names(const Results& baseline, const std::string& from, const std::string& to) {
  if (target_of(to).empty() || clean_line(to) != to || to.ends_with("::") || is_setup_id(to))
    throw bad_input("\"{}\" cannot be the name of a test or a target", clean_line(to));
  if (from == to) throw bad_input("--rename needs two different names");
  if (find_test(baseline, from) != nullptr) return;
  if (from != target_of(from) || !has_target(baseline, from)) {
    throw refusal("the baseline has no test or target \"{}\"; give a whole id, not a pattern",
                  clean_line(from));
  }
  if (to != target_of(to))
    throw bad_input("{} is a target, so its new name cannot hold \"::\"", from);
}

}  // namespace

Acceptance rename_entries(const Results& baseline, const std::string& from, const std::string& to) {
  check_names(baseline, from, to);
  const bool whole_target = from == target_of(from) && to == target_of(to);
  Acceptance done{.baseline = baseline};
  Results& now = done.baseline;
  for (auto* entries : {&now.tests, &now.setups}) {
    for (TestResult& entry : *entries) {
      if ((whole_target ? target_of(entry.id) : entry.id) != from) continue;
      const std::string id = to + entry.id.substr(from.size());
      if (find_test(baseline, id) != nullptr)
        throw refusal("the baseline has {} already, so nothing was renamed", id);
      // A target that takes over another's tests keeps its own set-up.
      if (find_setup(baseline, id) != nullptr) continue;
      move_conditions(baseline, entry, id, now);
      done.moved.push_back({entry.id, id});
      entry.id = id;
    }
    std::ranges::sort(*entries, {}, &TestResult::id);
  }
  if (const std::string target = target_of(from); !has_target(now, target)) {
    now.conditions.erase(target);
    std::erase_if(now.setups,
                  [&](const TestResult& setup) { return setup.id == setup_id(target); });
  }
  return done;
}

}  // namespace grindgate
