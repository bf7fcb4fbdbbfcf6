#pragma once

// The protocol between the runner, which is the grindgate command, and the probe, which is a
// library preloaded into the measured program. Each run of Valgrind has a directory of its own
// (Mode::directory), and every file named here is in it.

#include "protocol/mode.h"

namespace grindgate::protocol {

inline constexpr const char* probe_library = "grindgate-probe.so";
// The same probe, which also reports the files that the program uses. Doing so can move a few cache
// misses, so callgrind gets it only if no run under massif reports them.
inline constexpr const char* files_library = "grindgate-files.so";
// That one with a replacement allocator added, for Meter::heap and Meter::stacks.
inline constexpr const char* heap_library = "grindgate-heap.so";

// This library is preloaded without Valgrind, to list the cases of Unity, cmocka or Check.
inline constexpr const char* lister_library = "grindgate-list.so";
// Holds "<Scope><address><path>". The address is that of the harness's function in the program, or
// 0 if a library has it. The path is absolute, and names the file for the list.
inline constexpr const char* lister_variable = "GRINDGATE_LIST";
// Each line of the list is one of these and a case's name.
inline constexpr char case_returns = '+';
inline constexpr char case_dies = '-';

// The probe's function that can wrap any function of the program.
inline constexpr const char* case_wrapper = "grindgate_case_wrapper";

// A test that calls getenv pays for every variable that the call passes over. Adding or renaming
// one would therefore change the counts of programs that have not changed.

// Holds to_text(Mode).
inline constexpr const char* mode_variable = "GRINDGATE_PROBE";
// Holds the number of execs that the process has made, as three digits. Valgrind puts it into its
// files' names, since it would otherwise overwrite what the process measured before the exec.
inline constexpr const char* image_variable = "GRINDGATE_IMAGE";

// The probe reports events to this FIFO, each as a line "<pid> <image> <Event><text>".
inline constexpr const char* events_file = "events";
enum class Event : char {
  image = 'i',    // A program started. The text is its path.
  object = 'l',   // The program or a library is loaded. The text is "<load bias> <path>".
  fork = 'f',     // This process is new. The text is its parent's pid.
  open = '(',     // The measured region begins. In a forked child, the text is the ballast's size.
  close = ')',    // The measured region has ended, and Valgrind has written its profiles.
  exec = 'x',     // The process is about to exec inside the region. The text is the path.
  no_exec = 'y',  // That exec failed.
  unseen = '!',   // The program's own operator new took memory that massif cannot see.
  untracked = 'u',  // The region took memory that massif cannot see. The text is its peak in bytes.
  stack = 'k',      // The text is the greatest depth of the stack in the region, in bytes.
  library = 'L',    // A library was loaded with dlopen. The text is its path.
  thread = 'T',     // A thread that the region started had work left at the region's end.
  unpaused = 'P',   // Another thread or a process worked while a benchmark's timing was paused.
  write = 'w',      // The process created a file or opened it for writing. The text is its path.
  lookup = 'r',     // The region read a file, or looked whether it exists. The text is its path.
  started = 's',    // The framework started a test's own code.
  finished = 'e',   // The test's own code came to its end.
  exit = 'q',       // The test called exit().
  quit = 'Q',       // The process called _exit() directly, not through exit().
  failure = 'F',    // The framework recorded a failure.
  skip = 'S',       // The framework recorded a skip.
  ask = '?',        // The probe waits for an Answer. The text is "<Point><Hazard><name>".
  done = 'd',       // A forked child and all its descendants ended. The text is its wait status.
};

// Where the probe stops to ask: before main, before each of GoogleTest's suites and tests and
// a C harness's cases, and where one of the other frameworks starts to run its cases. With
// Scope::whole, the stop before main comes before the program's initialisers too. With any other,
// the probe first stops there at Point::start, and a child that it forks measures the set-up.
enum class Point : char { start = '0', main = 'm', suite = 's', test = 't', cases = 'c' };
// Something that the process has, and that a child forked at this point would not inherit.
enum class Hazard : char { none = '-', thread = 't', child = 'c', timer = 'a' };

// The runner answers a question with one byte on this FIFO. After run_forked, the probe waits for
// the child, reports Event::done and asks the same question again.
inline constexpr const char* answers_file = "answers";
enum class Answer : char {
  pass_over = 'n',
  run_here = 'h',
  run_forked = 'f',
  run_unmeasured = 'u',  // only for a case of a C harness
};

// The arguments for main, each ended by a NUL. The probe reads them once it has been told to run at
// Point::main, or at once for a set-up.
inline constexpr const char* arguments_file = "arguments";
// With Scope::whole, the probe then also sets the variables in this file, each "NAME=value" and a
// NUL.
inline constexpr const char* variables_file = "variables";
// If this link exists, the probe makes it the program's standard input.
inline constexpr const char* input_link = "stdin";
// Holds the bytes of a DataCaches, which are those that callgrind simulates.
inline constexpr const char* caches_file = "caches";
struct DataCaches {
  struct {
    unsigned long bytes, ways, line_bytes;
  } first, last;
};
// The number of iterations for a benchmark's loop, in decimal. With 0 the benchmark keeps its own.
inline constexpr const char* iterations_file = "iterations";
// If this file exists, the probe asks at Point::cases. The file has two halves of equal size. The
// first is the placeholder case name from the arguments, as the framework stores it in the heap.
// The second is what the probe writes over the placeholder once it has been told to run.
inline constexpr const char* selector_file = "selector";
inline constexpr unsigned long longest_selector = 512;

// Prefixes of the files that massif writes at the probe's request: "<prefix><pid>.<image>.ms".
inline constexpr const char* heap_at_open = "level.";
inline constexpr const char* heap_at_close = "heap.";
inline constexpr const char* allocations_at_open = "inherited.";  // only in a forked child
inline constexpr const char* allocations_at_close = "allocations.";

// Massif records only one peak for each process, which could lie before the region. So the probe
// declares a "ballast" block of this size when the region opens. No memory backs it, but it raises
// the heap's size above any earlier peak, and the runner subtracts it again.
inline constexpr unsigned long ballast_bytes = 1UL << 32;
// The function that declares the ballast, as massif's trees name it.
inline constexpr const char* ballast_function = "grindgate_ballast";

}  // namespace grindgate::protocol
