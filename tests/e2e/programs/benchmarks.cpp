// Google Benchmark loops of known length. FACTOR multiplies the work of `work`.

#include <benchmark/benchmark.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include "spin.h"

#ifndef FACTOR
#define FACTOR 1
#endif

__attribute__((noinline)) void work(long instructions) { spin(instructions * FACTOR); }

void loop(benchmark::State& state) {
  spin(5'000'000);
  void* prepared = keep(malloc(1'000'000));
  for (auto _ : state) work(state.range(0));
  free(prepared);
  spin(5'000'000);
}
BENCHMARK(loop)->RangeMultiplier(2)->Range(1024, 16384);
BENCHMARK(loop)->Name("own[1]")->Arg(10'000)->Iterations(3);
BENCHMARK(loop)->Name("timed")->Arg(1000)->MinTime(0.01)->Repetitions(2);
BENCHMARK(loop)->Name("threads")->Arg(10'000)->Threads(2);

void square(benchmark::State& state) {
  for (auto _ : state) work(2 * state.range(0) * state.range(0));
}
BENCHMARK(square)->RangeMultiplier(2)->Range(8, 128)->ArgName("size");

void paused(benchmark::State& state) {
  while (state.KeepRunning()) {
    state.PauseTiming();
    spin(50'000);
    free(keep(malloc(1'000'000)));
    state.ResumeTiming();
    spin(1000);
    free(keep(malloc(5000)));
  }
}
BENCHMARK(paused);

void prepares_a_vector(benchmark::State& state) {
  for (auto _ : state) {
    state.PauseTiming();
    std::vector<char> data(1000);
    keep(data.data());
    state.ResumeTiming();
    spin(1000);
  }
}
BENCHMARK(prepares_a_vector);

void pauses_for_a_thread(benchmark::State& state) {
  for (auto _ : state) {
    state.PauseTiming();
    std::thread([] { spin(10'000); }).join();
    state.ResumeTiming();
  }
}
BENCHMARK(pauses_for_a_thread)->Iterations(2);

void pauses_for_a_child(benchmark::State& state) {
  for (auto _ : state) {
    state.PauseTiming();
    if (fork() == 0) _exit(0);
    wait(nullptr);
    state.ResumeTiming();
  }
}
BENCHMARK(pauses_for_a_child)->Iterations(2);

void tiny(benchmark::State& state) {
  for (auto _ : state) spin(2);
}
BENCHMARK(tiny);

void fails(benchmark::State& state) {
  for (auto _ : state) {
    state.SkipWithError("the device is missing");
    break;
  }
}
BENCHMARK(fails);

#ifdef HAS_SKIP
void skips(benchmark::State& state) { state.SkipWithMessage("not here"); }
BENCHMARK(skips);
#endif

const int banner = printf("a line that is no benchmark\nnor is that of process %d\n", getpid());

#ifdef LISTS_ONCE
// The file is made at the exit, because Google Benchmark may first start the program again.
const int lock =
    access("listed", F_OK) == 0 ? (exit(1), 1) : atexit([] { fclose(fopen("listed", "w")); });
#endif

BENCHMARK_MAIN();
