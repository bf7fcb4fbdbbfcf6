// A harness of the program's own. It fails if it has an argument.

#include <pthread.h>
#include <stdlib.h>

#include "spin.h"

#ifndef FACTOR
#define FACTOR 1
#endif
#ifndef CASE
#define CASE __attribute__((noinline))
#endif

__attribute__((noinline)) void work(long instructions) { spin(instructions * FACTOR); }
static volatile long prepared;

CASE void test_helper(void) { work(10000); }

CASE static int test_first(void) {
  work(90000);
  test_helper();
  prepared = 200000;
  return 7;
}

CASE static void test_second(void) {
  work(prepared);
  free(keep(malloc(1000000)));
}

// The compiler knows which registers this uses, and keeps main's values in others across the call.
CASE static void test_repeated(long instructions) { spin(instructions); }

CASE static void test_often(void) { spin(1000); }

static void* work_in_thread(void* result) {
  work(400000);
  return result;
}

CASE static void test_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, work_in_thread, NULL);
  pthread_join(thread, NULL);
}

CASE double test_arguments(long a, long b, long c, long d, long e, long f, long g, double h) {
  return (double)(a + b + c + d + e + f + g) * h;
}

int main(int count, char** arguments) {
  (void)arguments;
  spin(3000000);
  if (test_first() != 7) return 1;
  test_second();
  long total = 0;
  for (long i = count; i < count + 4; ++i) {
    test_repeated(50000);
    test_repeated(2 * i);
    total += i * i;
  }
  test_thread();
  for (int i = 0; i < 150; ++i) test_often();
  return total != 30 || test_arguments(count, 2, 3, 4, 5, 6, count * 7, count * 0.5) != 14;
}
