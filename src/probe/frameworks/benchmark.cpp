// Hooks for Google Benchmark. A benchmark is measured from the start to the end of its timed loop,
// the first time that the loop runs, and not while its timing is paused.

#include <fcntl.h>

#include <algorithm>
#include <cstdint>

#include "probe/frameworks/hooks.h"

namespace grindgate::probe {
namespace {

// Mirrors the first members of benchmark::State.
struct BenchmarkState {
  std::int64_t total_iterations;
  std::int64_t batch_leftover;
  std::int64_t max_iterations;
};

// A benchmark may have several threads, each with a State of its own. They all run the loop at
// once.
std::atomic<int> threads_in_loop = 0;
std::atomic<int> threads_ready = 0;
std::atomic<bool> loop_has_begun = false;
std::atomic<bool> loop_has_ended = false;
std::array<std::atomic<const char*>, 512> paused_states;

bool is_measuring() { return state.mode.scope == Scope::benchmark && !loop_has_ended; }

// Pauses the calling thread if `from` is null, and resumes it if `to` is. Google Benchmark also
// calls PauseTiming and ResumeTiming itself, and those calls must not be taken for the benchmark's.
void change_pause(const char* from, const char* to) {
  // Massif cannot be paused for one thread alone.
  if (!is_measuring() || !loop_has_begun || (threads_ready > 1 && !under_callgrind())) return;
  const auto slots =
      std::span(paused_states).first(std::min<std::size_t>(threads_ready, paused_states.size()));
  for (auto& slot : slots) {
    if (to != nullptr && slot == to) return;
  }
  for (auto& slot : slots) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to))
      return toggle_pause();
  }
}

void end_loop() {
  if (is_measuring() && loop_has_begun && !loop_has_ended.exchange(true)) end_test();
}

std::int64_t wanted_iterations() {
  std::array<char, 32> text{};
  const long fd = raw_syscall(SYS_openat, AT_FDCWD,
                              reinterpret_cast<long>(path_of(protocol::iterations_file).c_str()),
                              O_RDONLY | O_CLOEXEC);
  raw_syscall(SYS_read, fd, reinterpret_cast<long>(text.data()), text.size() - 1);
  raw_syscall(SYS_close, fd);
  return static_cast<std::int64_t>(protocol::leading_number(text.data()));
}

}  // namespace

// This is State's constructor, whose parameters differ from version to version. A flag cannot fix
// the number of iterations before version 1.8, and a benchmark's MinTime overrides it in any.
GRINDGATE_EXPORT void I_WRAP_SONAME_FNNAME_ZZ(Za, ZuZZN9benchmark5StateCZaE)(BenchmarkState* self,
                                                                             long a, long b, long c,
                                                                             long d, long e, long f,
                                                                             long g, long h, long i,
                                                                             long j, long k) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  [[maybe_unused]] long result = 0;
  CALL_FN_W_12W(result, original, self, a, b, c, d, e, f, g, h, i, j, k);
  // The framework begins with one iteration, and asks for more only if that took too little time.
  // It uses the same number for each repetition, and checks that they all ran equally long.
  if (state.mode.scope != Scope::benchmark) return;
  if (const auto iterations = wanted_iterations(); iterations > 0 && self->max_iterations == 1)
    self->max_iterations = iterations;
  // The data that the benchmark prepares then has the same addresses, whatever ran before.
  if (!loop_has_begun) reset_heap_and_caches(Phase::test);
}

// The original returns once every thread has called it. The last thread to return opens the region.
GRINDGATE_HOOK(benchmark_start, ZuZZN9benchmark5State16StartKeepRunningEv) {
  if (!is_measuring() || loop_has_begun) return call(original, self, argument, extra);
  ++threads_in_loop;
  call(original, self, argument, extra);
  if (++threads_ready == threads_in_loop) {
    begin_test();
    loop_has_begun = true;
  }
  while (!loop_has_begun) raw_syscall(SYS_sched_yield);
  return 0;
}

GRINDGATE_HOOK(benchmark_finish, ZuZZN9benchmark5State17FinishKeepRunningEv) {
  if (is_measuring() && --threads_in_loop == 0) end_loop();
  change_pause(nullptr, self);
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(benchmark_pause, ZuZZN9benchmark5State11PauseTimingEv) {
  change_pause(nullptr, self);
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(benchmark_resume, ZuZZN9benchmark5State12ResumeTimingEv) {
  call(original, self, argument, extra);
  change_pause(self, nullptr);
  return 0;
}

// A benchmark that skips itself, or fails, may leave its loop without FinishKeepRunning.
GRINDGATE_HOOK(benchmark_skip, ZuZZN9benchmark5State1ZaSkipWithZaE) {
  end_loop();
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(benchmark_old_skip, ZuZZN9benchmark5State13SkipWithErrorEPKc) {
  end_loop();
  return call(original, self, argument, extra);
}

// Newer versions start the program again with fixed addresses, which Valgrind gives it anyway.
GRINDGATE_HOOK(benchmark_reenter, ZuZZN9benchmark23MaybeReenterWithoutASLREiPPc) {
  const bool stays = state.mode.scope == Scope::benchmark || state.mode.skips_tests;
  return stays ? 0 : call(original, self, argument, extra);
}

}  // namespace grindgate::probe
