#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/metrics.h"

namespace grindgate {

// `automatic` is `test` for a known framework and `process` for any other program. `setup` is no
// choice in the config: it is the project's code in a whole run of a program that skips its tests.
enum class RegionKind { automatic, test, process, markers, function, setup };
inline constexpr std::array<std::string_view, 6> region_names = {"auto",    "test",     "process",
                                                                 "markers", "function", "setup"};
struct Region {
  RegionKind kind = RegionKind::automatic;
  std::string function;

  // Whether the program's own code, and not the probe, switches callgrind on.
  bool is_marked() const { return kind == RegionKind::markers || kind == RegionKind::function; }
};

enum class Isolation { automatic, process };
inline constexpr std::array<std::string_view, 2> isolation_names = {"auto", "process"};

struct Cache {
  std::uint64_t size = 0;
  std::uint64_t ways = 0;
  std::uint64_t line = 0;
};

struct CallgrindOptions {
  Cache i1{32 << 10, 8, 64};
  Cache d1{32 << 10, 8, 64};
  Cache ll{8 << 20, 16, 64};
  bool dump_instr = true;  // without it, inlined functions cannot be told apart
  bool collect_jumps = false;
  bool separate_threads = false;
  // These two cost time, so they are set only if a rule names the metric.
  bool measures_branches = false;
  bool measures_stack = false;
};

struct MassifOptions {
  bool pages_as_heap = false;  // never together with `stacks`; leaves only peak_heap
  bool stacks = false;
  std::vector<std::string> alloc_fn;
  std::vector<std::string> ignore_fn;
  int depth = 30;                 // 1 to 200
  int heap_admin = 8;             // 0 to 1024
  std::string time_unit = "i";    // "i", "ms" or "B"
  int detailed_freq = 1'000'000;  // 1 to 1,000,000
  int max_snapshots = 100;        // 10 to 1,000
};

// CTest's properties that decide from a program's exit code and output whether it passed.
struct ExitRules {
  std::optional<int> skip_return_code;
  std::vector<std::string> skip_patterns;  // CMake's regular expressions, over stdout and stderr
  std::vector<std::string> pass_patterns;
  std::vector<std::string> fail_patterns;
  bool will_fail = false;

  bool has_patterns() const {
    return !skip_patterns.empty() || !pass_patterns.empty() || !fail_patterns.empty();
  }
  bool operator==(const ExitRules&) const = default;
};

// Stands for one of the `inputs` in a target's arguments, environment and standard input.
inline constexpr std::string_view input_placeholder = "{input}";

// A program to measure. Paths are absolute, or relative to the current directory.
struct Target {
  std::string name;
  std::vector<std::string> command;  // empty in a config entry that only holds settings
  std::string working_directory;     // empty: the current directory
  std::map<std::string, std::string> env;
  std::vector<std::string> pass_env;  // names or globs
  std::string framework = "auto";     // a framework's name, or "none" to measure it as one test
  Region region;
  std::set<Tool> tools = {Tool::callgrind, Tool::massif};
  CallgrindOptions callgrind;
  MassifOptions massif;
  Isolation isolation = Isolation::automatic;
  double timeout = 600;                 // seconds for one test under one tool
  std::uint64_t stack_size = 64 << 20;  // the bytes to which the main thread's stack may grow
  int max_threads = 500;                // at one time; 2 to 10,000

  // It runs once for each of these, which replaces "{n}" in its arguments and environment.
  std::vector<std::uint64_t> sizes;

  std::vector<std::string> case_functions;  // globs; each function that matches one is a case
  int iterations = 100;                     // of each benchmark's loop
  std::vector<std::string> inputs;          // globs; the program runs once for each file
  std::string inputs_folder;                // where they start; empty: the current directory
  std::string standard_input;               // a file, or text that starts with "{input}"
  std::vector<int> exit_codes = {0};        // with which a program without a framework passes

  // Only CTest sets the rest. Several Targets may share a name if their `cases` differ.
  std::optional<std::vector<std::string>> cases;  // only these; absent: all that it lists
  ExitRules rules;
  std::vector<std::string> locks;  // no two runs that hold the same lock overlap
  bool serial = false;             // nothing else runs beside it

  // Whether its settings are about runs of the whole program, which no framework could split.
  bool runs_whole() const { return !inputs.empty() || exit_codes != std::vector{0}; }
};

}  // namespace grindgate
