#pragma once

// What grindgate and its probe, which runs inside the measured program, say to each other.
// Every file named here lies in the folder of one Valgrind start.

namespace grindgate::protocol {

// The second also replaces the allocator, for Meter::heap and Meter::stacks.
inline constexpr const char* probe_library = "grindgate-probe.so";
inline constexpr const char* heap_library = "grindgate-heap.so";

// "<Meter><Scope><1 to ask before main, else 0><size><line><folder>", with the largest cache's size
// in 10 hex digits and the shortest line's in 6.
inline constexpr const char* mode_variable = "GRINDGATE_PROBE";
// Three digits that count a process's execs. Valgrind puts them into its files' names, since it
// would otherwise overwrite what the process measured before the exec.
inline constexpr const char* image_variable = "GRINDGATE_IMAGE";

enum class Meter : char {
  calls = 'c',   // callgrind, switched on by the probe
  marked = 'u',  // callgrind, switched on by the program's markers or by --toggle-collect
  heap = 'h',
  stacks = 's',
  pages = 'p',
};

// Which code opens and closes the region.
enum class Scope : char {
  gtest_asking = 'g',  // also asks before each suite and test
  gtest = 'G',
  catch2 = 'k',
  doctest = 'd',
  boost = 'b',
  whole = 'w',
  nothing = 'o',
};

// The probe writes lines of "<pid> <image> <Event><text>" to this FIFO.
inline constexpr const char* events_file = "events";
enum class Event : char {
  image = 'i',     // a program started: its path
  object = 'l',    // "<load bias> <path>" of the program or a library
  fork = 'f',      // a new process: its parent's pid
  open = '(',      // figures count from here; in a forked child, the size of its ballast
  close = ')',     // and up to here; the probe has had them written
  exec = 'x',      // a program is about to start inside the region: its path
  no_exec = 'y',   // it did not
  unseen = '!',    // the program's own operator new took memory that massif cannot see
  started = 's',   // the framework began a test's own code
  finished = 'e',  // and came to its end
  exit = 'q',      // exit() was called
  quit = 'Q',      // _exit() was called, and not by exit()
  failure = 'F',   // GoogleTest recorded a failure
  skip = 'S',
  ask = '?',   // "<Point><Hazard><name>": the probe waits for an Answer
  done = 'd',  // a forked child and all its descendants are gone: its wait status
};

// GoogleTest stops at each suite and test, and the other frameworks as they start to run cases.
enum class Point : char { main = 'm', suite = 's', test = 't', cases = 'c' };
// What a fork at this point would lose.
enum class Hazard : char { none = '-', thread = 't', child = 'c', timer = 'a' };

// grindgate writes one byte to this FIFO. After `done`, the probe asks the same question again.
inline constexpr const char* answers_file = "answers";
enum class Answer : char { pass_over = 'n', run_here = 'h', run_forked = 'f' };

// main's arguments, each ended by a NUL; read after a go-ahead at Point::main.
inline constexpr const char* arguments_file = "arguments";
// With this file, the probe asks at Point::cases. It has two halves: the placeholder that the
// arguments select, as it lies in the heap, and the bytes that a go-ahead writes over it.
inline constexpr const char* selector_file = "selector";
inline constexpr unsigned long longest_selector = 512;

// Files that massif writes at the probe's request are "<prefix><pid>.<image>.ms".
inline constexpr const char* heap_at_open = "level.";
inline constexpr const char* heap_at_close = "heap.";
inline constexpr const char* allocations_at_open = "inherited.";  // only in a forked child
inline constexpr const char* allocations_at_close = "allocations.";

// Massif keeps one peak a process. Announcing a block of this size, with no memory behind it, lifts
// the region above any earlier peak.
inline constexpr unsigned long ballast_bytes = 1UL << 32;
// The function that announces it, as massif's trees name it.
inline constexpr const char* ballast_function = "grindgate_ballast";

}  // namespace grindgate::protocol
