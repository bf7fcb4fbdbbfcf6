// GoogleTest cases whose names and costs are set when they are compiled.
#include <gtest/gtest.h>

#ifndef WORK
#define WORK parse(1)
#endif

volatile long sink;

__attribute__((noinline)) void parse(long count) {
  for (long i = 0; i < count; ++i) sink = sink + i;
}

__attribute__((noinline)) void render(long count) {
  for (long i = 0; i < count; ++i) sink = sink ^ i;
}

TEST(Csv, Trivial) { sink = 1; }

TEST(Csv, NAME) { WORK; }
