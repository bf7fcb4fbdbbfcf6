// Hooks for Google Benchmark. A benchmark is measured from the start to the end of its timed loop,
// the first time that the loop runs, and not while its timing is paused.

#include <fcntl.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <utility>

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
std::atomic<bool> main_runs_loop = false;
std::atomic<bool> loop_has_begun = false;
std::atomic<bool> loop_has_ended = false;
std::array<std::atomic<const char*>, 512> paused_states;

// In nanoseconds. A child that has ended counts as this much for each of its page faults.
constexpr long least_cpu_time = 100'000;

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

// Callgrind pauses one thread, so this tells the runner if other threads or child processes used
// the CPU during a pause. The clocks are read in such an order that this thread's own time cannot
// look like theirs.
void watch_others(bool pause_begins) {
  if (!under_callgrind() || !is_measuring() || !loop_has_begun || threads_ready > 1) return;
  run_natively([&] {
    static long at_pause = -1;
    static bool has_told = false;
    rusage children{};
    raw_syscall(SYS_getrusage, RUSAGE_CHILDREN, reinterpret_cast<long>(&children));
    const long own_before = cpu_time_on(CLOCK_THREAD_CPUTIME_ID);
    const long all = cpu_time_on(CLOCK_PROCESS_CPUTIME_ID) + children.ru_minflt * least_cpu_time;
    if (pause_begins) {
      at_pause = all - own_before;
    } else if (at_pause >= 0 &&
               all - cpu_time_on(CLOCK_THREAD_CPUTIME_ID) > at_pause + least_cpu_time &&
               !std::exchange(has_told, true)) {
      send_event(Event::unpaused);
    }
  });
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

// The original returns once every thread has called it. The main thread opens the region, since
// only its stack can be measured. If it does not run the loop, the last thread to return does.
GRINDGATE_HOOK(benchmark_start, ZuZZN9benchmark5State16StartKeepRunningEv) {
  if (!is_measuring() || loop_has_begun) return call(original, self, argument, extra);
  const bool is_main = raw_syscall(SYS_gettid) == raw_syscall(SYS_getpid);
  if (is_main) main_runs_loop = true;
  ++threads_in_loop;
  call(original, self, argument, extra);
  const bool is_last = ++threads_ready == threads_in_loop;
  if (main_runs_loop ? is_main : is_last) {
    while (threads_ready < threads_in_loop) raw_syscall(SYS_sched_yield);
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
  watch_others(true);
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(benchmark_resume, ZuZZN9benchmark5State12ResumeTimingEv) {
  call(original, self, argument, extra);
  watch_others(false);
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
