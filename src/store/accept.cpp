#include "store/accept.h"

#include <algorithm>
#include <map>
#include <set>

#include "model/conditions.h"
#include "model/matching.h"
#include "model/selection.h"
#include "model/test_id.h"
#include "store/json.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

void check_patterns(const Results& results, const Results& baseline,
                    const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    const auto in_run = [&](const TestResult& test) { return glob_match(pattern, test.id); };
    const auto gone = [&](const TestResult& test) {
      return in_run(test) && is_gone(results, test.id);
    };
    if (std::ranges::any_of(results.tests, in_run) || std::ranges::any_of(results.setups, in_run) ||
        std::ranges::any_of(baseline.tests, gone) || std::ranges::any_of(baseline.setups, gone))
      continue;
    throw refusal(
        "\"{}\" matches no test in the results; a pattern is a glob over whole ids, such as "
        "\"{}::*\"",
        pattern, results.tests.empty() ? "TARGET" : target_of(results.tests[0].id));
  }
}

// Whether storing the test would change its entry, apart from the id and the toolchain.
bool would_rewrite(TestResult test, const TestResult& entry) {
  test.id = entry.id;
  test.toolchain = entry.toolchain;
  return baseline_to_json({.tests = {std::move(test)}}) != baseline_to_json({.tests = {entry}});
}

// An entry of the new baseline, while that is being put together.
struct NewEntry {
  TestResult test;
  std::map<std::string, std::string> toolchain;  // all of it, and not only what differs
  bool is_setup = false;
  bool is_old = false;  // its figures are those of the old baseline
};

class Acceptor {
 public:
  Acceptor(const Results& results, const Results& baseline,
           const std::vector<std::string>& patterns, const ChangeTest& has_changed)
      : results_(results),
        baseline_(baseline),
        patterns_(patterns),
        has_changed_(has_changed),
        matching_(match_tests(results, baseline)) {}

  Acceptance run() {
    for (const TestResult& test : results_.tests) visit(test, false);
    for (const TestResult& setup : results_.setups) visit(setup, true);
    keep_or_drop_the_rest();
    if (!any_is_measured_ && (patterns_.empty() || done_.dropped.empty())) {
      throw refusal("nothing to accept: no {}test in the results was measured",
                    patterns_.empty() ? "" : "such ");
    }
    for (auto& [target, entries] : by_target_) finish_target(target, entries);
    std::ranges::sort(done_.baseline.tests, {}, &TestResult::id);
    std::ranges::sort(done_.baseline.setups, {}, &TestResult::id);
    return std::move(done_);
  }

 private:
  using Entries = std::map<std::string, NewEntry>;  // by id

  bool is_wanted(const std::string& id) const {
    return patterns_.empty() || glob_match_any(patterns_, id);
  }

  // Whether the entry's program may still exist, and the user has not said otherwise.
  bool is_protected(const TestResult& entry) const {
    const std::string target = target_of(entry.id);
    const auto names_it = [&](const std::string& pattern) {
      const std::string named = target_of(pattern);
      return (named == target || named == glob_escape(target)) && glob_match(pattern, entry.id);
    };
    return may_have_omitted(results_, target) && std::ranges::none_of(patterns_, names_it);
  }

  std::vector<Difference> changed_settings(const std::string& target) const {
    if (!baseline_.conditions.contains(target) || !results_.conditions.contains(target)) return {};
    return differences(baseline_.conditions.at(target).settings,
                       results_.conditions.at(target).settings);
  }

  void keep(const TestResult& entry, const std::string& id, bool is_setup) {
    NewEntry& kept =
        by_target_[target_of(id)][id] = {entry, toolchain_for(baseline_, entry), is_setup, true};
    kept.test.id = id;
  }

  void take(const TestResult& test, const TestResult* entry, bool is_setup) {
    by_target_[target_of(test.id)][test.id] = {test, toolchain_for(results_, test), is_setup};
    if (entry == nullptr) {
      done_.added.push_back(test.id);
    } else if (would_rewrite(test, *entry)) {
      done_.updated.push_back(test.id);
      done_.replaced[test.id] = entry->counters;
    } else {
      done_.unchanged.push_back(test.id);
    }
  }

  void visit_measured(const TestResult& test, const TestResult* entry, bool is_setup) {
    any_is_measured_ = true;
    const std::string target = target_of(test.id);
    if (entry != nullptr && results_.conditions.contains(target)) {
      add_differences(
          done_.toolchain_changes,
          recorded_differences(toolchain_for(baseline_, *entry), toolchain_for(results_, test)));
    }
    if (entry == nullptr || !has_changed_ || !changed_settings(target).empty() ||
        has_changed_(test, *entry)) {
      take(test, entry, is_setup);
    } else {
      // The figures stay, but what an older release did not record is filled in.
      TestResult completed = *entry;
      completed.counters.insert(test.counters.begin(), test.counters.end());
      if (completed.parameter.empty()) completed.parameter = test.parameter;
      keep(completed, test.id, is_setup);
      done_.unchanged.push_back(test.id);
    }
  }

  void visit(const TestResult& test, bool is_setup) {
    const auto [entry, by] = matching_.find(test.id);
    const bool wanted = is_wanted(test.id);
    if (by == MatchedBy::profile && !wanted) return;
    if (wanted && test.outcome == Outcome::measured) {
      visit_measured(test, entry, is_setup);
    } else if (wanted && entry != nullptr && test.outcome == Outcome::skipped &&
               !patterns_.empty()) {
      done_.dropped.push_back(entry->id);
      settled_.insert(entry);
      return;
    } else {
      if (wanted && (has_error(test) || entry != nullptr)) done_.passed_over.push_back(test.id);
      // Even a case that is not accepted takes its entry along to its new index.
      if (entry != nullptr) keep(*entry, test.id, is_setup);
    }
    if (entry == nullptr || is_protected(*entry)) return;
    settled_.insert(entry);
    if (entry->id != test.id) done_.moved.push_back({entry->id, test.id});
  }

  // The entry's own id or, if another case of its group has that now, the first that is free.
  std::string free_id(const TestResult& entry) {
    const Entries& entries = by_target_[target_of(entry.id)];
    const auto indexed = split_index(entry.id);
    if (!indexed || !entries.contains(entry.id)) return entry.id;
    for (std::size_t index = 0;; ++index) {
      std::string id = indexed->with_index(index);
      const TestResult* old = find_test(baseline_, id);
      if (!entries.contains(id) && find_test(results_, id) == nullptr &&
          (old == nullptr || settled_.contains(old)))
        return id;
    }
  }

  void keep_or_drop_the_rest() {
    const std::set<const TestResult*> gone(matching_.gone.begin(), matching_.gone.end());
    std::set<std::string> omitted;
    for (const TestResult& entry : baseline_.tests) {
      if (settled_.contains(&entry)) continue;
      const bool is_due =
          is_wanted(entry.id) && (gone.contains(&entry) || is_gone(results_, entry.id));
      if (is_due && !is_protected(entry)) {
        done_.dropped.push_back(entry.id);
        continue;
      }
      if (is_due) omitted.insert(target_of(entry.id));
      keep(entry, free_id(entry), false);
    }
    done_.omitted_targets.assign(omitted.begin(), omitted.end());
    for (const TestResult& entry : baseline_.setups) {
      if (settled_.contains(&entry)) continue;
      const std::string target = target_of(entry.id);
      const bool is_due =
          is_wanted(entry.id) && has_target(results_, target) && would_have(results_, entry.id);
      if (is_due || !by_target_.contains(target)) {
        done_.dropped.push_back(entry.id);
      } else {
        keep(entry, entry.id, true);
      }
    }
  }

  // All of a target's entries must come from the settings that it records.
  void check_settings(const std::string& target, Entries& entries) {
    const auto changes = changed_settings(target);
    if (changes.empty()) return;
    const auto setup = entries.find(setup_id(target));
    if (setup != entries.end() && setup->second.is_old) {
      done_.dropped.push_back(setup->first);
      entries.erase(setup);
    }
    const auto is_old = [](const auto& entry) { return entry.second.is_old; };
    const auto first = std::ranges::find_if(entries, is_old);
    if (first == entries.end()) return;
    throw refusal(
        "cannot accept only a part of {0}, since its settings changed: {1}. The baseline would "
        "keep {2} from the old ones, such as {3}. Run all its tests, and accept them with the "
        "pattern \"{0}::*\", which also drops skipped ones",
        target, describe_differences(changes),
        counted(std::ranges::count_if(entries, is_old), "test"), first->first);
  }

  // The target keeps its old toolchain and context as long as it has an entry from them which could
  // be measured again.
  Conditions updated_conditions(const std::string& target, const Entries& entries) const {
    const Conditions& now = results_.conditions.at(target);
    const auto old = baseline_.conditions.find(target);
    if (old == baseline_.conditions.end()) return now;
    Conditions updated = now;
    for (const auto& [id, entry] : entries) {
      const TestResult* test = find_test_or_setup(results_, id);
      if (!entry.is_old || (test != nullptr && test->outcome != Outcome::measured)) continue;
      if (!recorded_differences(entry.toolchain, now.toolchain).empty())
        updated.toolchain = old->second.toolchain;
      for (const auto& [key, value] : old->second.context) updated.context[key] = value;
    }
    return updated;
  }

  void finish_target(const std::string& target, Entries& entries) {
    const bool in_run = results_.conditions.contains(target);
    const bool is_touched =
        !baseline_.conditions.contains(target) ||
        std::ranges::any_of(entries, [](const auto& one) { return !one.second.is_old; });
    if (in_run && is_touched) {
      check_settings(target, entries);
      done_.baseline.conditions[target] = updated_conditions(target, entries);
    } else if (baseline_.conditions.contains(target)) {
      done_.baseline.conditions[target] = baseline_.conditions.at(target);
    }
    const auto& recorded = conditions_for(done_.baseline, target).toolchain;
    for (auto& [id, entry] : entries) {
      if (in_run && !entry.is_setup &&
          !recorded_differences(entry.toolchain, results_.conditions.at(target).toolchain).empty())
        ++done_.from_other_toolchain;
      entry.test.toolchain.clear();
      for (const Difference& change : differences(recorded, entry.toolchain)) {
        if (change.after) entry.test.toolchain[change.key] = *change.after;
      }
      (entry.is_setup ? done_.baseline.setups : done_.baseline.tests)
          .push_back(std::move(entry.test));
    }
  }

  const Results& results_;
  const Results& baseline_;
  const std::vector<std::string>& patterns_;
  const ChangeTest& has_changed_;
  const Matching matching_;
  std::set<const TestResult*> settled_;  // the old entries that a test of the run accounts for
  std::map<std::string, Entries> by_target_;
  bool any_is_measured_ = false;
  Acceptance done_;
};

// Where the results have a program both as cases and as one test, the cases replace the one test if
// all of them are accepted. Otherwise only the one test can be. Returns the ids of those replaced.
std::vector<std::string> choose_cases_or_whole(Results& results, Results& baseline,
                                               const std::vector<std::string>& patterns) {
  std::vector<std::string> replaced;
  for (auto& [target, conditions] : results.conditions) {
    if (!is_split(conditions)) continue;
    const auto is_whole = [&name = target](const TestResult& test) { return test.id == name; };
    const auto is_case = [&name = target](const TestResult& test) {
      return test.id != name && target_of(test.id) == name;
    };
    const auto is_accepted_case = [&](const TestResult& test) {
      return is_case(test) && (patterns.empty() || glob_match_any(patterns, test.id));
    };
    if (std::ranges::none_of(results.tests, is_accepted_case)) {
      if (std::ranges::none_of(results.tests, is_whole)) continue;
      std::erase_if(results.tests, is_case);
      std::erase_if(results.setups, is_case);
      conditions = conditions_of_whole(conditions);
      continue;
    }
    std::erase_if(results.tests, is_whole);
    const auto is_left_out = [&](const TestResult& test) {
      return is_case(test) && !is_accepted_case(test);
    };
    if (would_have(results, target + "::*") && std::ranges::none_of(results.tests, is_left_out) &&
        std::erase_if(baseline.tests, is_whole) > 0)
      replaced.push_back(target);
  }
  return replaced;
}

}  // namespace

Acceptance accept_results(const Results& results, Results baseline,
                          const std::vector<std::string>& patterns, const ChangeTest& has_changed) {
  check_patterns(results, baseline, patterns);
  const auto lacks_figures = [](const TestResult& test) {
    return test.outcome != Outcome::measured;
  };
  std::erase_if(baseline.tests, lacks_figures);
  std::erase_if(baseline.setups, lacks_figures);
  Results chosen = results;
  const std::vector<std::string> replaced = choose_cases_or_whole(chosen, baseline, patterns);
  Acceptance done = Acceptor(chosen, baseline, patterns, has_changed).run();
  done.dropped.insert(done.dropped.end(), replaced.begin(), replaced.end());
  return done;
}

}  // namespace grindgate
