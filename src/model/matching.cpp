#include "model/matching.h"

#include <algorithm>
#include <set>

#include "model/conditions.h"
#include "model/selection.h"
#include "model/test_id.h"

namespace grindgate {
namespace {

using Cases = std::vector<const TestResult*>;

// The cases of one parameterised test.
struct CaseGroup {
  Cases now;
  Cases before;
};

std::map<std::string, CaseGroup> case_groups(const Results& results, const Results& baseline) {
  std::map<std::string, CaseGroup> groups;
  for (const TestResult& test : results.tests) {
    if (const auto indexed = split_index(test.id)) groups[indexed->group()].now.push_back(&test);
  }
  for (const TestResult& entry : baseline.tests) {
    if (const auto indexed = split_index(entry.id))
      groups[indexed->group()].before.push_back(&entry);
  }
  return groups;
}

// The cases by their parameters, with null for a parameter that several cases have.
std::map<std::string_view, const TestResult*> by_parameter(const Cases& cases) {
  std::map<std::string_view, const TestResult*> found;
  for (const TestResult* test : cases) {
    if (test->parameter.empty()) continue;
    if (const auto [slot, fresh] = found.emplace(test->parameter, test); !fresh)
      slot->second = nullptr;
  }
  return found;
}

// Whether a case was added or removed. A name generator may also end names in numbers, but those
// follow the parameters and rarely start at 0.
bool is_resized(const CaseGroup& group, const Results& results, const Results& baseline) {
  const auto is_first = [](const TestResult* test) {
    return split_index(test->id).value_or(IndexedId{}).index == 0;
  };
  const auto is_added = [&](const TestResult* test) {
    return test->outcome == Outcome::measured && find_test(baseline, test->id) == nullptr;
  };
  const auto is_removed = [&](const TestResult* entry) { return is_gone(results, entry->id); };
  return std::ranges::any_of(group.before, is_first) &&
         (std::ranges::any_of(group.now, is_added) ||
          std::ranges::any_of(group.before, is_removed));
}

class Matcher {
 public:
  Matcher(const Results& results, const Results& baseline)
      : results_(results), baseline_(baseline) {}

  Matching run() {
    for (const auto& [name, group] : case_groups(results_, baseline_)) match_group(name, group);
    for (const TestResult& test : results_.tests) {
      if (!split_index(test.id)) add(test, find_test(baseline_, test.id), MatchedBy::id);
    }
    for (const TestResult& setup : results_.setups)
      add(setup, find_setup(baseline_, setup.id), MatchedBy::id);
    for (const TestResult& entry : baseline_.tests) {
      if (entry.outcome == Outcome::measured && !taken_.contains(&entry) && has_left(entry))
        matching_.gone.push_back(&entry);
    }
    match_renamed();
    std::erase_if(matching_.gone, [&](const TestResult* entry) { return taken_.contains(entry); });
    return std::move(matching_);
  }

 private:
  void add(const TestResult& test, const TestResult* entry, MatchedBy by) {
    if (entry == nullptr) return;
    matching_.matches[test.id] = {entry, test.id == entry->id ? MatchedBy::id : by};
    taken_.insert(entry);
  }

  // If another case has the entry's id now, the entry's own case may be at any other index.
  bool has_left(const TestResult& entry) const {
    return is_gone(results_, entry.id) ||
           (would_have(results_, entry.id) && would_have(results_, group_of(entry.id)));
  }

  void match_group(const std::string& name, const CaseGroup& group) {
    const auto entries = by_parameter(group.before);
    const auto tests = by_parameter(group.now);
    bool any_is_shared = false;
    for (const auto& [parameter, test] : tests) {
      const auto entry = entries.find(parameter);
      if (entry == entries.end()) continue;
      any_is_shared = true;
      if (test != nullptr) add(*test, entry->second, MatchedBy::parameter);
    }
    // If every parameter changed, their text probably varies by itself, as a path does. Treating
    // the cases as new would then leave them unchecked for good.
    const bool ignore_parameters = !any_is_shared && would_have(results_, name);
    bool any_by_index = false;
    for (const TestResult* test : group.now) {
      const TestResult* entry = find_test(baseline_, test->id);
      if (entry == nullptr || taken_.contains(entry) || matching_.matches.contains(test->id))
        continue;
      const bool differs = !test->parameter.empty() && !entry->parameter.empty() &&
                           test->parameter != entry->parameter;
      const bool repeats = differs && entries.contains(test->parameter);
      if (differs && !repeats && !ignore_parameters) continue;
      add(*test, entry, MatchedBy::id);
      any_by_index = true;
    }
    if (any_by_index && is_resized(group, results_, baseline_))
      matching_.resized_groups.push_back(name);
  }

  void match_renamed() {
    Cases added;
    for (const TestResult& test : results_.tests) {
      if (test.outcome == Outcome::measured && !matching_.matches.contains(test.id))
        added.push_back(&test);
    }
    for (const Rename& rename : find_renames(results_, added, baseline_, matching_.gone)) {
      if (!rename.is_probable) {
        matching_.possible_renames.push_back(rename);
        continue;
      }
      add(*rename.test, rename.entry, MatchedBy::profile);
      const std::string old_target = target_of(rename.entry->id);
      const TestResult* setup = find_setup(results_, setup_id(target_of(rename.test->id)));
      if (setup != nullptr && !has_target(baseline_, target_of(setup->id)) &&
          !has_target(results_, old_target) && !matching_.matches.contains(setup->id))
        add(*setup, find_setup(baseline_, setup_id(old_target)), MatchedBy::profile);
    }
  }

  const Results& results_;
  const Results& baseline_;
  Matching matching_;
  std::set<const TestResult*> taken_;
};

}  // namespace

Match Matching::find(const std::string& id) const {
  const auto found = matches.find(id);
  return found != matches.end() ? found->second : Match{};
}

Matching match_tests(const Results& results, const Results& baseline) {
  return Matcher(results, baseline).run();
}

bool has_whole_beside_cases(const Results& results, const std::string& target) {
  return is_split(conditions_for(results, target)) && find_test(results, target) != nullptr;
}

Conditions conditions_of_whole(Conditions of_cases) {
  of_cases.settings.erase(framework_setting);
  of_cases.settings.erase(iterations_setting);
  of_cases.settings["region"] = "process";
  return of_cases;
}

const TestResult* entry_for(const TestResult& test, const Results& baseline) {
  const TestResult* same_id = find_test_or_setup(baseline, test.id);
  const auto indexed = split_index(test.id);
  if (!indexed || test.parameter.empty() ||
      (same_id != nullptr && same_id->parameter == test.parameter))
    return same_id;
  Cases same_parameter;
  auto entry = std::ranges::lower_bound(baseline.tests, indexed->before, {}, &TestResult::id);
  for (; entry != baseline.tests.end() && entry->id.starts_with(indexed->before); ++entry) {
    if (entry->parameter == test.parameter && group_of(entry->id) == indexed->group())
      same_parameter.push_back(&*entry);
  }
  return same_parameter.size() == 1 ? same_parameter.front() : same_id;
}

}  // namespace grindgate
