// Opens and closes the measured region, under either tool.

#include <valgrind/callgrind.h>

#include "probe/probe.h"

namespace {
// Massif only needs an address to tell announced blocks apart: one for each level of forks.
std::array<char, 64> ballast_names;
std::size_t fork_depth = 0;
}  // namespace

extern "C" __attribute__((noinline)) void grindgate_ballast(unsigned long bytes) {
  VALGRIND_MALLOCLIKE_BLOCK(&ballast_names[fork_depth % ballast_names.size()], bytes, 0, 0);
}

namespace grindgate::probe {
namespace {

bool opened_before = false;
unsigned long ballast = 1;

bool under_callgrind() {
  return state.mode.meter == Meter::calls || state.mode.meter == Meter::marked;
}

void have_massif_write(const char* command, const char* prefix) {
  ShortText request;
  request << command << ' ' << path_of(prefix).c_str();
  request.number(state.pid) << '.';
  request.number(state.image, 3) << ".ms";
  VALGRIND_MONITOR_COMMAND(request.c_str());
}

}  // namespace

void instrument() {
  if (state.mode.meter == Meter::calls) CALLGRIND_START_INSTRUMENTATION;
}

bool has_opened() { return opened_before; }

void open_region() {
  if (state.open) return;
  tell(Event::open);
  const bool first = !opened_before;
  opened_before = true;
  if (under_callgrind()) {
    instrument();
    if (first) settle(Phase::test);
    state.open = true;
    VALGRIND_MONITOR_COMMAND("zero");
    return;
  }
  if (first) settle(Phase::test);
  // Plain heap mode has no earlier peak to beat, as massif sees no block from outside the region.
  // It still needs a block to free at the end, since only a free makes massif record a peak.
  if (first && state.mode.meter != Meter::heap) ballast = protocol::ballast_bytes;
  grindgate_ballast(ballast);
  if (first) have_massif_write("snapshot", protocol::heap_at_open);
  state.open = true;
}

void close_region() {
  if (!state.open) return;
  state.open = false;
  if (under_callgrind()) {
    // Unlike CALLGRIND_DUMP_STATS, this covers every thread also with --separate-threads.
    VALGRIND_MONITOR_COMMAND("dump");
  } else {
    VALGRIND_FREELIKE_BLOCK(&ballast_names[fork_depth % ballast_names.size()], 0);
    have_massif_write("all_snapshots", protocol::heap_at_close);
    if (state.mode.meter != Meter::pages)
      have_massif_write("xtmemory", protocol::allocations_at_close);
    if (state.own_new && !state.own_new_seen) tell(Event::unseen);
  }
  tell(Event::close);
}

void toggle_pause() {
  if (under_callgrind()) {
    CALLGRIND_TOGGLE_COLLECT;
  } else {
    state.paused = !state.paused;
  }
}

void reopen_in_child() {
  // A smaller ballast leaves more of the child's own sites above massif's threshold.
  ballast = state.mode.meter == Meter::heap ? state.heap_bound + 1 : protocol::ballast_bytes;
  tell(Event::open, ShortText().number(ballast).c_str());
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
