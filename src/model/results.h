#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/metrics.h"
#include "model/sites.h"

namespace grindgate {

// `refused` is a test whose figures could not be measured or trusted, though the test may have
// passed.
enum class Outcome { measured, skipped, failed, crashed, timed_out, refused };
inline constexpr std::array<std::string_view, 6> outcome_names = {
    "measured", "skipped", "failed", "crashed", "timed_out", "refused"};

// One process's part in a test. The two tools run apart, so a share comes from one of them.
struct ProcessShare {
  std::string process;  // such as "test", "fork 1" or "fork 1, exec sort"
  Counters counters;    // Ir, peak_heap or both

  bool operator==(const ProcessShare&) const = default;
};

struct TestResult {
  std::string id;  // TARGET::CASE, or TARGET for a plain program; valid UTF-8
  Outcome outcome = Outcome::refused;
  Counters counters;  // empty unless measured
  Attribution attribution;
  std::string parameter;  // of a parameterised case, as printed; empty unless that text is stable
  // Only in a baseline: the parts of this entry's toolchain that differ from its target's.
  std::map<std::string, std::string> toolchain;

  // The rest varies between runs and stays out of baselines.
  std::string cause;   // why it was not measured, and the remedy; the first line is a summary
  std::string output;  // of a test that was not measured: what it printed, abridged
  std::vector<std::string> notes;
  // Why the figures may be incomplete or wrong, each with its cause and remedy. Every report shows
  // them, even if the test passes, and groups the tests that have the same text.
  std::vector<std::string> warnings;
  std::vector<ProcessShare> processes;  // only where there were several
  std::vector<Counters> runs;           // every run, where it was measured more than once
  std::string isolation;                // "fork at test", "fork before main" or "process"
  std::string profiles;                 // its folder, relative to the results file
  std::string reproduce;                // a shell command that measures this test alone
  double seconds = 0;
  bool reused = false;  // it was taken from the result cache

  bool operator==(const TestResult&) const = default;
};

// The TARGET of an id. Target names never hold "::".
inline std::string target_of(const std::string& id) { return id.substr(0, id.find("::")); }

// A set-up is what a program does outside its tests: static initialisers, and global and suite
// set-up and tear-down. It is stored like a test, under the id "TARGET::(set-up)".
inline constexpr std::string_view setup_name = "(set-up)";
inline std::string setup_id(const std::string& target) {
  return target + "::" + std::string(setup_name);
}
inline bool is_setup_id(const std::string& id) {
  return id.ends_with(setup_name) && id == setup_id(target_of(id));
}

// What a target was measured under.
struct Conditions {
  std::map<std::string, std::string> settings;   // a difference makes figures incomparable
  std::map<std::string, std::string> toolchain;  // a difference is only reported
  // Facts that can move figures but often differ harmlessly, such as the number of cores. A
  // difference is reported only if a test of the target moved.
  std::map<std::string, std::string> context;

  bool operator==(const Conditions&) const = default;
};

// The ids that a run covers. A baseline test that it covers and the run lacks has been deleted.
struct Selection {
  std::vector<std::string> filters;   // globs; none selects everything
  std::vector<std::string> excluded;  // globs for tests that other runs measure
  // The user named some of the programs, so a target that the run lacks may still exist.
  bool some_targets = false;

  bool operator==(const Selection&) const = default;
};

struct Shard {
  int index = 1;  // from 1
  int count = 1;
  std::string plan;  // a digest of the whole split, equal in shards that belong together

  bool operator==(const Shard&) const = default;
};

// Something that the merge base's own config would have measured, and the current config does not.
struct LeftOut {
  std::string id;        // of a test or a target
  std::set<Tool> tools;  // the tools that no longer measure it
  bool whole = false;    // nothing of it is measured any more

  bool operator==(const LeftOut&) const = default;
};

// A run's results, or a baseline: results with only `conditions` and the figures of the tests and
// set-ups.
struct Results {
  std::map<std::string, Conditions> conditions;  // by target
  std::vector<TestResult> tests;                 // sorted by id
  std::vector<TestResult> setups;                // sorted by id; at most one for each target
  std::vector<LeftOut> left_out;                 // only in the results of a merge base
  std::vector<Selection> selections;             // one for each run that was joined into this
  std::optional<Shard> shard;
  std::string commit;  // what was measured, if it had no uncommitted changes; not in baselines
  std::vector<std::string> problems;  // what kept a whole run or target from being measured
  std::vector<std::string> notices;   // worth knowing, such as a fall-back to slower isolation
  double seconds = 0;
  bool joined = false;  // `compare` made it from other files

  bool operator==(const Results&) const = default;
};

}  // namespace grindgate
