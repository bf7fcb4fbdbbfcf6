#pragma once

// The probe's settings for one program, which it gets in the environment variable mode_variable.

#include <optional>

#include "protocol/fixed_text.h"

namespace grindgate::protocol {

// The name of the file with Valgrind's messages is this prefix and "<pid>.<image>".
inline constexpr const char* log_prefix = "log.";

// The runner appends to this file the addresses, of 8 bytes each, of the blocks of code that a fork
// server should have translated before its next fork.
inline constexpr const char* shared_blocks_file = "blocks";
// This bit is set in the first address of each object, and makes the server log that translation.
// Since 3.22, Valgrind reads an object's debug information only when it needs a name from it, and
// would do so again in each fork.
inline constexpr unsigned long first_block_of_object = 1UL << 63;

// Once massif holds this many distinct stacks, the probe sets this option, which Valgrind logs.
inline constexpr unsigned long most_whole_stacks = 4000;
inline constexpr const char* merge_recursion_option = "--merge-recursive-frames=16";

// What Valgrind measures.
enum class Meter : char {
  calls = 'c',   // callgrind, switched on by the probe
  marked = 'u',  // callgrind, switched on by the program's markers or by --toggle-collect
  heap = 'h',    // massif, counting heap blocks
  stacks = 's',  // massif, counting heap blocks and stacks
  pages = 'p',   // massif, counting mapped pages
};

// Which code opens and closes the measured region.
enum class Scope : char {
  gtest_asking = 'g',  // like gtest, but the probe also asks the runner before each suite and test
  gtest = 'G',         // this and the next three: that framework's start and end of a test
  catch2 = 'k',
  doctest = 'd',
  boost = 'b',
  benchmark = 'm',  // the start and the end of Google Benchmark's timed loop
  unity = 'u',      // this and the next three: the probe asks the runner before each case
  cmocka = 'c',
  check = 'K',
  functions = 'f',
  whole = 'w',    // the start and the end of the program
  nothing = 'o',  // the program is not measured
};

struct Mode {
  Meter meter = Meter::calls;
  Scope scope = Scope::nothing;
  // Whether the probe reads arguments_file. Except in a set-up, it first stops at Point::main.
  bool asks_before_main = false;
  bool skips_tests = false;        // with Scope::whole, this leaves only the program's set-up
  bool measures_branches = false;  // the probe then also resets the simulated branch predictor
  bool measures_stack = false;
  const char* directory = "";  // where the protocol's files are; the Mode does not own this string
};

// The probe gives each environment variable whole 128-byte slots. A mode that needed a second slot
// would move the variables after it, and so change a test's cache misses.
using ModeText = FixedText<110>;

// Returns text such as "meter=c scope=g ask=1 dir=/tmp/grindgate-a1b2c3".
// The directory comes last, so it may contain spaces.
inline ModeText to_text(const Mode& mode) {
  ModeText text;
  text << "meter=" << static_cast<char>(mode.meter) << " scope=" << static_cast<char>(mode.scope);
  (text << " ask=").number(mode.asks_before_main ? 1 : 0);
  if (mode.skips_tests) text << " skip=1";
  if (mode.measures_branches) text << " branch=1";
  if (mode.measures_stack) text << " stack=1";
  text << " dir=" << mode.directory;
  return text;
}

// The reverse of to_text. The result's directory points into `text`. Returns nothing if a key is
// unknown or the directory is missing.
inline std::optional<Mode> mode_from_text(const char* text) {
  Mode mode;
  while (*text != '\0') {
    const char* value = nullptr;
    const auto is = [&](const char* key) { return (value = after_prefix(text, key)) != nullptr; };
    if (is("dir=")) {
      mode.directory = value;
      return mode;
    }
    if (is("meter=")) {
      mode.meter = static_cast<Meter>(*value);
    } else if (is("scope=")) {
      mode.scope = static_cast<Scope>(*value);
    } else if (is("ask=")) {
      mode.asks_before_main = leading_number(value) != 0;
    } else if (is("skip=")) {
      mode.skips_tests = leading_number(value) != 0;
    } else if (is("branch=")) {
      mode.measures_branches = leading_number(value) != 0;
    } else if (is("stack=")) {
      mode.measures_stack = leading_number(value) != 0;
    } else {
      break;
    }
    while (*text != '\0' && *text++ != ' ') {
    }
  }
  return std::nullopt;
}

}  // namespace grindgate::protocol
