#pragma once

// The declarations that the probe's files share. The probe uses neither libstdc++ nor the heap. It
// also avoids libc inside the measured region, because the runner can subtract the cost of the
// probe's own code, but not the cost of the functions that it calls.

#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <valgrind/valgrind.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <span>
#include <type_traits>

#include "probe/arch/arch.h"
#include "protocol/protocol.h"

#define GRINDGATE_EXPORT extern "C" __attribute__((visibility("default")))

namespace grindgate::probe {

using arch::raw_syscall;
using protocol::after_prefix;
using protocol::Event;
using protocol::Meter;
using protocol::Scope;

using ShortText = protocol::FixedText<128>;
// An event with this much text still fits in one atomic write to a pipe.
using LongText = protocol::FixedText<4000>;

struct State {
  bool active = false;  // whether grindgate started this process, under Valgrind
  protocol::Mode mode;
  unsigned long image = 0;        // the number of execs that this process has made
  std::span<char> start_up_heap;  // the memory that select_case searches
  long pid = 0;                   // differs from getpid() in a process whose fork the probe missed

  bool in_region = false;
  unsigned long heap_bound = 0;  // an upper bound on the heap's peak in the region so far
  bool paused = false;           // massif sees no thread's allocations
  std::atomic<pthread_t> paused_thread = 0;  // nor those of this thread
  bool own_new_ran = false;          // whether the program's own operator new ran in the region
  bool own_new_used_malloc = false;  // whether it took memory from malloc there
  std::atomic_flag allocator_lock;
  char* stack_top = nullptr;  // an address above every frame of the main thread
};
extern constinit State state;  // NOLINT(bugprone-dynamic-static-initializers)

inline bool under_callgrind() {
  return state.mode.meter == Meter::calls || state.mode.meter == Meter::marked;
}

// Runs `function` on the real CPU and on Valgrind's stack, so that no tool sees its instructions,
// its memory accesses or its frames. No other thread runs meanwhile. It must not call libc. Outside
// Valgrind it is not run at all.
template <typename Function>
void run_natively(const Function& function) {
  using Stored = std::decay_t<Function>;
  const Stored stored = function;
  long (*const call)(long, const Stored*) = [](long, const Stored* inner) {
    (*inner)();
    return 0L;
  };
  VALGRIND_NON_SIMD_CALL1(call, &stored);
}

// Reads the path of an open file, without a final NUL. Returns its length, or -errno.
inline long path_of_descriptor(int fd, std::span<char> path) {
  ShortText link;
  (link << "/proc/self/fd/").number(fd);
  return raw_syscall(SYS_readlinkat, AT_FDCWD, reinterpret_cast<long>(link.c_str()),
                     reinterpret_cast<long>(path.data()), static_cast<long>(path.size()));
}

// state.cpp
// Returns the path of one of the protocol's files.
ShortText path_of(const char* file);
// Sends an event to the runner.
void send_event(Event event, const char* text = "");

// region.cpp
// Callgrind runs without instrumentation until this is called. The switch discards all translated
// code, so a fork server calls it before it forks and not in each child.
void start_instrumentation();
// Whether the region has been opened at any time in this process.
bool region_was_opened();
void open_region();
void close_region();
// Stops measuring, or starts again if it was stopped. Callgrind stops only for this thread, and
// massif for all.
void toggle_pause();
// The same for this thread alone, during a short call. Under massif, threads take turns at that.
void toggle_thread_pause();
// Leaves the region without having Valgrind write anything, and enters it again. The second does
// nothing unless this process has called the first.
void suspend_region();
void resume_region();
// Makes a child that was forked inside the region count only its own work.
void reopen_in_child();

// threads.cpp
// In nanoseconds.
long cpu_time_on(clockid_t clock);
bool has_other_threads();
// Notes the threads that exist before the region, which are not the test's.
void remember_threads();
// Tells the runner if a thread that began since then still has work to do. It may wait briefly.
void report_running_threads();

// stack.cpp
// If the mode asks for it, starts to measure the stack's depth from this far below the caller.
void watch_stack(std::size_t skipped_bytes = 0);
// Sends the greatest depth since then to the runner.
void report_stack();

// mappings.cpp, which only protocol::heap_library has. In the others, these are null.
__attribute__((weak, visibility("hidden"))) void begin_untracked_memory();
__attribute__((weak, visibility("hidden"))) void report_untracked_memory();

// reset.cpp
enum class Phase { set_up, test };
// Makes the cost of the phase that follows independent of whatever ran before it.
void reset_heap_and_caches(Phase phase);
// Copies a null-terminated array of strings to new pages, each at a fixed alignment.
char** copy_to_fresh_pages(char* const* strings);
// Maps private, zeroed memory, at `address` unless that is null. Returns null on failure.
void* map_pages(char* address, std::size_t bytes, int protection);

// caches.cpp
// Leaves none of the program's code or data in callgrind's simulated caches.
void flush_caches(Phase phase);

// server.cpp
// Must run before any test's set-up, whether or not the tests are forked, so that they see the same
// heap in both cases. It also leaves the probe's own code translated for each child.
void prepare_to_serve();
// Asks the runner whether to run what follows `point`, and forks as often as the runner says.
// Returns run_forked in each child, and the last answer in this process.
protocol::Answer serve(protocol::Point point, const char* name);
// The same, which returns true in each process that should run it.
bool should_run(protocol::Point point, const char* name);
// Serves a program that runs once for each input, before any of its code has run. Returns in each
// process that should run it, with that input's arguments and variables in place.
void serve_inputs(char** arguments, char** environment);
// Does the same for a program with a framework, where only its set-up can be forked so early. It
// returns in the process that measures the set-up, and in the one that goes on to the tests.
void serve_setup(char* program);
// Ends a child that the server forked inside main, as if it had exited with this code. In any other
// process it does nothing.
void exit_if_forked_child(int code);

// translations.cpp
// Makes Valgrind log each block of code that it translates from now on.
void log_translations();
// Has Valgrind translate the blocks that the runner has listed since the last call. None is run.
void translate_shared_blocks();

// recursion.cpp, which only protocol::heap_library has.
// Keeps the number of massif's stacks bounded. It takes the number of allocations so far, and
// returns the number at which to call it again.
unsigned long limit_stacks(unsigned long allocations);

// selector.cpp
// Asks the runner which case the framework should run, and selects it. Returns false for none.
bool select_case();

}  // namespace grindgate::probe
