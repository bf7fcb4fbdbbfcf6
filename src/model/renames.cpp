#include "model/renames.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "model/conditions.h"
#include "model/matching.h"
#include "model/selection.h"
#include "model/sizes.h"
#include "model/test_id.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Tests whose names have nothing in common are compared each with each, up to this many pairs.
constexpr std::size_t max_pairs = 1'000'000;

// The cost of each function that a test ran, by key_of its site.
using FunctionCosts = std::map<std::uint32_t, std::uint64_t>;

// Whether a site says nothing about which code a test exercises: a placeholder such as
// "(framework and libraries)", or a function that every test has or that is named after its test.
bool is_scaffolding(const std::string& function) {
  return function.starts_with('(') || function == "main" || contains(function, "_Test::") ||
         function.ends_with("::test_method") || function.ends_with("_invoker");
}

Cost main_cost(const TestResult& test) {
  return test.counters.contains(Counter::Ir) ? Cost::ir : Cost::peak_heap;
}

FunctionCosts functions_of(const TestResult& test) {
  FunctionCosts functions;
  for (const Site& site : test.attribution.sites) {
    if (!is_scaffolding(site.function) && site.costs != Costs{})
      functions[key_of(site)] = site.costs[main_cost(test)];
  }
  for (const SmallSite& site : test.attribution.small) functions[site.key] = site.ir;
  return functions;
}

// The test's own name in lower case, without its target, suite and index.
std::string short_name(const std::string& id) {
  std::string name = case_of(id).empty() ? id : case_of(group_of(id));
  if (name.ends_with('#')) name.resize(std::min(name.rfind('/'), name.size()));
  // A Catch2 or doctest name is a sentence, in which a full stop does not end a suite's name.
  if (!contains(name, " ") && !case_of(id).empty()) name.erase(0, name.find_last_of("./") + 1);
  return lower_case(name);
}

// The part of an id that says which data the test works on, so that a test with another is no
// rename: the name of an input's file, or a benchmark's numbers.
std::string workload_of(const std::string& id, const Conditions& conditions) {
  const std::string name = case_of(id);
  const auto parts = split(name, '/');
  if (conditions.settings.contains(inputs_setting)) return std::string(parts.back());
  std::string numbers;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::string_view value = parts[i].substr(parts[i].rfind(':') + 1);
    if (conditions.settings.contains(iterations_setting) && whole_number(value))
      numbers.append(value) += '/';
  }
  return numbers;
}

// Whether one name holds the other, or they differ in at most a quarter of their length.
bool are_similar(const std::string& a, const std::string& b) {
  const auto& [shorter, longer] = a.size() <= b.size() ? std::tie(a, b) : std::tie(b, a);
  if (a == b || (shorter.size() >= 4 && contains(longer, shorter))) return true;
  const auto head = std::ranges::mismatch(shorter, longer).in1 - shorter.begin();
  const auto tail = std::mismatch(shorter.rbegin(), shorter.rend() - head, longer.rbegin()).first -
                    shorter.rbegin();
  return 4 * static_cast<std::size_t>(head + tail) >= 3 * longer.size();
}

// A new test or an entry that is gone, with what is needed to compare it with many others.
struct Candidate {
  explicit Candidate(const TestResult& of)
      : test(&of),
        group(group_of(of.id)),
        name(short_name(of.id)),
        index(split_index(of.id).value_or(IndexedId{}).index),
        functions(functions_of(of)),
        cost(value_of(metric_of(main_cost(of)), of.counters).value_or(0)) {}

  const TestResult* test;
  std::string group;
  std::string name;
  std::size_t index;
  FunctionCosts functions;
  double cost;
  bool is_paired = false;
};

// What the functions that two tests share say about them.
enum class Overlap {
  differs,  // they exercise different code
  unknown,  // they share too little of the project's code to tell
  same,
};

// A regression may add functions and multiply costs, so this is measured from the old test's side.
Overlap overlap_of(const Candidate& now, const Candidate& before) {
  std::size_t shared = 0;
  double shared_cost = 0;
  for (const auto& [key, cost] : before.functions) {
    if (!now.functions.contains(key)) continue;
    ++shared;
    shared_cost += static_cast<double>(cost);
  }
  if (10 * shared < 7 * before.functions.size()) return Overlap::differs;
  const bool lists_all = before.test->attribution.cutoff[Cost::ir] == 0;
  const bool is_swamped = lists_all && 4 * shared < now.functions.size();
  return shared == 0 || is_swamped || 10 * shared_cost < before.cost ? Overlap::unknown
                                                                     : Overlap::same;
}

// How many of the old functions a test does not run, or runs at a cost that differs by over 1%.
std::size_t count_changed(const FunctionCosts& before, const FunctionCosts& now) {
  return std::ranges::count_if(before, [&](const auto& function) {
    const auto& [key, cost] = function;
    const auto found = now.find(key);
    if (found == now.end()) return true;
    return std::max(cost, found->second) - std::min(cost, found->second) > cost / 100;
  });
}

bool runs_all_of(const FunctionCosts& before, const FunctionCosts& now) {
  return std::ranges::all_of(before,
                             [&](const auto& function) { return now.contains(function.first); });
}

struct Pairing {
  Candidate* now;
  Candidate* before;
  Overlap overlap;
  bool names_are_similar;
  std::size_t changed_functions;

  // The best pairing is the smallest.
  auto rank() const {
    return std::tuple(overlap != Overlap::same, !names_are_similar, changed_functions,
                      std::abs(std::log((now->cost + 1) / (before->cost + 1))));
  }
};

class RenameFinder {
 public:
  RenameFinder(const Results& results, const std::vector<const TestResult*>& added,
               const Results& baseline, const std::vector<const TestResult*>& gone)
      : results_(results), baseline_(baseline) {
    for (const TestResult* test : added) added_.emplace_back(*test);
    for (const TestResult* entry : gone) gone_.emplace_back(*entry);
  }

  // The strongest evidence goes first: a case that kept its whole name in another program, then a
  // test that kept its own name in another suite, and then any other.
  std::vector<Rename> run() {
    pair_by([](const Candidate& one) { return case_of(one.group); });
    pair_by([](const Candidate& one) { return one.name; });
    pair_by([](const Candidate&) { return std::string("all"); });
    return std::move(renames_);
  }

 private:
  // A program that the run may only have left out still has its tests, unless it was renamed as a
  // whole: the new target then has at least half of the cases that the run covers.
  bool replaces(const std::string& target, const std::string& old_target) {
    const auto [known, is_new] = replacements_.try_emplace({target, old_target}, false);
    if (!is_new || has_target(baseline_, target)) return known->second;
    std::size_t cases = 0;
    std::size_t found = 0;
    for (const TestResult& entry : baseline_.tests) {
      if (target_of(entry.id) != old_target || !would_have(results_, entry.id)) continue;
      ++cases;
      if (find_test(results_, target + entry.id.substr(old_target.size())) != nullptr) ++found;
    }
    known->second = 2 * found >= cases;
    return known->second;
  }

  bool may_be_same(const Candidate& now, const Candidate& before) {
    const TestResult& test = *now.test;
    const TestResult& entry = *before.test;
    const bool has_parameters = !test.parameter.empty() && !entry.parameter.empty();
    const auto both_or_neither = [&](Counter counter) {
      return test.counters.contains(counter) == entry.counters.contains(counter);
    };
    const auto size_of = [](const TestResult& one) {
      return split_size(one.id).value_or(SizedId{}).number;
    };
    if (now.group == before.group || size_of(test) != size_of(entry) ||
        !both_or_neither(Counter::Ir) || !both_or_neither(Counter::peak_heap) ||
        (has_parameters ? test.parameter != entry.parameter : now.index != before.index))
      return false;
    if (may_have_omitted(results_, target_of(entry.id)) &&
        !replaces(target_of(test.id), target_of(entry.id)))
      return false;
    const Conditions& conditions = conditions_for(results_, test.id);
    return conditions.settings == conditions_for(baseline_, entry.id).settings &&
           workload_of(test.id, conditions) == workload_of(entry.id, conditions);
  }

  // The start of the case's name, which is the same for the tests of one suite.
  static std::string suite_of(const Candidate& one) {
    const std::string name = case_of(one.group);
    const std::size_t end = contains(name, " ") ? name.rfind('/') : name.find_first_of("./");
    return end == std::string::npos ? "" : name.substr(0, end);
  }

  static bool only_moved(const Candidate& now, const Candidate& before) {
    const std::string name = case_of(now.group);
    return !name.empty() && name == case_of(before.group);
  }

  // Whether no other test, old or new, could be mistaken for one of these two. The tests of a suite
  // run much the same functions, so one of two stricter kinds of likeness is needed.
  bool is_distinctive(const Pairing& pairing) {
    if (profiles_.empty()) {
      for (const Results* side : {&baseline_, &results_}) {
        for (const TestResult& test : side->tests)
          profiles_.emplace_back(group_of(test.id), functions_of(test));
      }
    }
    const auto no_other = [&](const auto& is_as_close) {
      return std::ranges::none_of(profiles_, [&](const auto& profile) {
        return profile.first != pairing.before->group && profile.first != pairing.now->group &&
               is_as_close(profile.second);
      });
    };
    const FunctionCosts& before = pairing.before->functions;
    const FunctionCosts& now = pairing.now->functions;

    // A regression in a few functions leaves the cost of nearly all others as it was.
    const std::size_t changed = pairing.changed_functions;
    if (5 * changed <= before.size() && no_other([&](const FunctionCosts& other) {
          return count_changed(before, other) <= 4 * changed;
        }))
      return true;

    // Unrelated tests often call the same single function, so the suite or parameter must agree
    // too.
    const std::string& parameter = pairing.before->test->parameter;
    const bool same_parameter = !parameter.empty() && parameter == pairing.now->test->parameter;
    if (before.size() < 2 && !same_parameter && suite_of(*pairing.now) != suite_of(*pairing.before))
      return false;
    // The set of functions identifies a test whatever they cost, if the baseline lists them all.
    if (pairing.before->test->attribution.cutoff[Cost::ir] > 0 || !runs_all_of(before, now))
      return false;
    return no_other([&](const FunctionCosts& other) {
      return runs_all_of(before, other) &&
             (now.size() > before.size() || other.size() == before.size());
    });
  }

  bool is_probable(const Pairing& pairing) {
    if (only_moved(*pairing.now, *pairing.before)) return pairing.overlap != Overlap::differs;
    return pairing.overlap == Overlap::same &&
           (pairing.names_are_similar || is_distinctive(pairing));
  }

  void pair_among(const std::vector<Candidate*>& added, const std::vector<Candidate*>& gone) {
    if (added.size() * gone.size() > max_pairs) return;
    std::vector<Pairing> pairings;
    for (Candidate* now : added) {
      for (Candidate* before : gone) {
        if (!may_be_same(*now, *before)) continue;
        const Pairing pairing{now, before, overlap_of(*now, *before),
                              are_similar(now->name, before->name),
                              count_changed(before->functions, now->functions)};
        if (pairing.overlap == Overlap::same || only_moved(*now, *before) ||
            (pairing.overlap == Overlap::unknown && pairing.names_are_similar))
          pairings.push_back(pairing);
      }
    }
    std::ranges::stable_sort(pairings, {}, &Pairing::rank);
    for (const Pairing& pairing : pairings) {
      if (pairing.now->is_paired || pairing.before->is_paired) continue;
      pairing.now->is_paired = pairing.before->is_paired = true;
      renames_.push_back({pairing.now->test, pairing.before->test, is_probable(pairing)});
    }
  }

  // Compares the candidates that are left and have the same key, unless that is empty.
  template <typename Key>
  void pair_by(Key key_for) {
    std::map<std::string, std::pair<std::vector<Candidate*>, std::vector<Candidate*>>> buckets;
    for (Candidate& one : added_) {
      if (!one.is_paired) buckets[key_for(one)].first.push_back(&one);
    }
    for (Candidate& one : gone_) {
      if (!one.is_paired) buckets[key_for(one)].second.push_back(&one);
    }
    buckets.erase("");
    for (const auto& [key, bucket] : buckets) pair_among(bucket.first, bucket.second);
  }

  const Results& results_;
  const Results& baseline_;
  std::vector<Candidate> added_;
  std::vector<Candidate> gone_;
  std::vector<std::pair<std::string, FunctionCosts>> profiles_;       // with each test's group
  std::map<std::pair<std::string, std::string>, bool> replacements_;  // the answers of replaces()
  std::vector<Rename> renames_;
};

}  // namespace

std::vector<Rename> find_renames(const Results& results,
                                 const std::vector<const TestResult*>& added,
                                 const Results& baseline,
                                 const std::vector<const TestResult*>& gone) {
  if (added.empty() || gone.empty()) return {};
  return RenameFinder(results, added, baseline, gone).run();
}

}  // namespace grindgate
