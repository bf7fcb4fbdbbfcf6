// Google Benchmark loops of known length. FACTOR multiplies the work of `work`.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>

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

const int banner = puts("a line that is no benchmark");

BENCHMARK_MAIN();
