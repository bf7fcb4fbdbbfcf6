#pragma once

// The probe's parts, as they see each other. It uses neither libstdc++ nor the heap, and avoids
// libc inside a region: grindgate can leave out the probe's own cost, but not that of its callees.

#include <array>
#include <atomic>
#include <cstddef>
#include <span>

#include "protocol/protocol.h"

#define GRINDGATE_EXPORT extern "C" __attribute__((visibility("default")))

namespace grindgate::probe {

using protocol::after_prefix;
using protocol::Event;
using protocol::Meter;
using protocol::Scope;

using ShortText = protocol::FixedText<128>;
using LongText = protocol::FixedText<4000>;  // with an event's prefix, still one atomic pipe write

struct State {
  bool active = false;  // under Valgrind, started by grindgate
  protocol::Mode mode;
  unsigned long image = 0;
  std::span<char> start_up_heap;
  long pid = 0;  // differs from getpid() in a process that the probe did not see start

  bool open = false;             // inside the region
  unsigned long heap_bound = 0;  // no peak of the region has been higher
  bool paused = false;
  bool own_new = false;       // the program's own operator new ran inside it
  bool own_new_seen = false;  // and took memory from malloc
  std::atomic_flag allocator_lock;
};
extern constinit State state;  // NOLINT(bugprone-dynamic-static-initializers)

// state.cpp
long raw_syscall(long number, long a = 0, long b = 0, long c = 0, long d = 0);
// The value of a variable in an environment, or null.
const char* variable(char* const* environment, const char* name);
ShortText path_of(const char* file);
void tell(Event event, const char* text = "");

// region.cpp
// Callgrind runs uninstrumented until this is called. It drops every translation, so a server
// calls it before it forks.
void instrument();
bool has_opened();
void open_region();
void close_region();
// Leaves what this thread does out of the region, until the next call.
void toggle_pause();
// In a new child of a process whose region is open: count its own work alone.
void reopen_in_child();

// steady.cpp: make what follows independent of what came before.
enum class Phase { set_up, test };
void settle(Phase phase);
char** copy_to_fresh_pages(char* const* strings);

// server.cpp
// Runs before any set-up, with or without forks, so that both ways see the same heap. It also
// leaves the probe's own code translated for each child.
void prepare_to_serve();
// Asks grindgate whether to run something, forking as often as it says. True where it is to run.
bool take_turn(protocol::Point point, const char* name);
// Ends a child that was forked inside main, as if it had exited with this code. In any other
// process it does nothing.
void leave_if_child(int code);

// selector.cpp
// Asks which case the framework is to run, and selects it. False for none.
bool select_case();

}  // namespace grindgate::probe
