// Opens and closes the measured region, under either tool.

#include <valgrind/callgrind.h>

#include "probe/probe.h"

namespace {
// Massif identifies a declared block by its address alone. Each level of forks gets its own.
std::array<char, 64> ballast_addresses;
std::size_t fork_depth = 0;
}  // namespace

extern "C" __attribute__((noinline)) void grindgate_ballast(unsigned long bytes) {
  VALGRIND_MALLOCLIKE_BLOCK(&ballast_addresses[fork_depth % ballast_addresses.size()], bytes, 0, 0);
}

namespace grindgate::probe {
namespace {

bool opened_before = false;
unsigned long ballast = 1;
long suspended_pid = 0;

void have_massif_write(const char* command, const char* prefix) {
  ShortText request;
  request << command << ' ' << path_of(prefix).c_str();
  request.number(state.pid) << '.';
  request.number(state.image, 3) << ".ms";
  VALGRIND_MONITOR_COMMAND(request.c_str());
}

// Callgrind allocates several small blocks for each line of a dump, and Valgrind's malloc searches
// a hundred empty lists each time unless some small block is free. A stack's record is such a
// block.
__attribute__((noinline)) void make_small_free_blocks() {
  static std::array<unsigned, 64> stacks;
  CALLGRIND_TOGGLE_COLLECT;
  for (unsigned& stack : stacks) stack = VALGRIND_STACK_REGISTER(1, 2);
  for (std::size_t i = 0; i < stacks.size(); ++i) {
    if (i % 4 != 3) VALGRIND_STACK_DEREGISTER(stacks[i]);
  }
  CALLGRIND_TOGGLE_COLLECT;
}

}  // namespace

void start_instrumentation() {
  if (state.mode.meter == Meter::calls) CALLGRIND_START_INSTRUMENTATION;
}

bool region_was_opened() { return opened_before; }

void open_region() {
  if (state.in_region) return;
  send_event(Event::open);
  const bool first = !opened_before;
  opened_before = true;
  if (first) remember_threads();
  if (under_callgrind()) {
    start_instrumentation();
    if (first) reset_heap_and_caches(Phase::test);
    watch_stack();
    state.in_region = true;
    VALGRIND_MONITOR_COMMAND("zero");
    return;
  }
  if (first) reset_heap_and_caches(Phase::test);
  // With Meter::heap there is no earlier peak, since massif sees no block from outside the region.
  // A one-byte ballast is still needed, because massif records a peak only when a block is freed.
  if (first && state.mode.meter != Meter::heap) ballast = protocol::ballast_bytes;
  if (begin_untracked_memory != nullptr) begin_untracked_memory();
  grindgate_ballast(ballast);
  if (first) have_massif_write("snapshot", protocol::heap_at_open);
  state.in_region = true;
}

void close_region() {
  if (!state.in_region) return;
  if (report_untracked_memory != nullptr) report_untracked_memory();
  state.in_region = false;
  if (under_callgrind()) {
    report_stack();
    // The memory that this touches would cause cache misses in a region that opens again.
    const bool may_reopen =
        state.mode.scope == Scope::boost || state.mode.scope == Scope::functions;
    if (state.mode.meter == Meter::calls && !may_reopen) make_small_free_blocks();
    // Unlike CALLGRIND_DUMP_STATS, this covers every thread also with --separate-threads.
    VALGRIND_MONITOR_COMMAND("dump");
  } else {
    VALGRIND_FREELIKE_BLOCK(&ballast_addresses[fork_depth % ballast_addresses.size()], 0);
    have_massif_write("all_snapshots", protocol::heap_at_close);
    if (state.mode.meter != Meter::pages)
      have_massif_write("xtmemory", protocol::allocations_at_close);
    if (state.own_new_ran && !state.own_new_used_malloc) send_event(Event::unseen);
  }
  send_event(Event::close);
  report_running_threads();
}

void toggle_pause() {
  if (under_callgrind()) {
    CALLGRIND_TOGGLE_COLLECT;
  } else {
    state.paused = !state.paused;
  }
}

void toggle_thread_pause() {
  if (under_callgrind()) return toggle_pause();
  const pthread_t self = pthread_self();
  if (state.paused_thread == self) {
    state.paused_thread = 0;
    return;
  }
  for (pthread_t none = 0; !state.paused_thread.compare_exchange_strong(none, self); none = 0)
    raw_syscall(SYS_sched_yield);
}

void suspend_region() {
  if (!state.in_region) return;
  toggle_pause();
  state.in_region = false;
  suspended_pid = state.pid;
}

void resume_region() {
  if (suspended_pid != state.pid) return;
  suspended_pid = 0;
  state.in_region = true;
  toggle_pause();
}

void reopen_in_child() {
  // A smaller ballast leaves more of the child's own sites above massif's threshold.
  ballast = state.mode.meter == Meter::heap ? state.heap_bound + 1 : protocol::ballast_bytes;
  send_event(Event::open, ShortText().number(ballast).c_str());
  if (under_callgrind()) {
    VALGRIND_MONITOR_COMMAND("zero");
    return;
  }
  ++fork_depth;
  grindgate_ballast(ballast);
  have_massif_write("snapshot", protocol::heap_at_open);
  if (state.mode.meter != Meter::pages)
    have_massif_write("xtmemory", protocol::allocations_at_open);
}

}  // namespace grindgate::probe
