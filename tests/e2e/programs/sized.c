// Removes duplicates from as many numbers as its argument says. With SEARCH, that is quadratic.
#include <stdlib.h>

static volatile long sink;

__attribute__((noinline)) static void prepare(int count) {
  for (long i = 0; i < count * 5000L; ++i) sink = sink + i;
}

__attribute__((noinline)) static int is_new(const volatile int* seen, int count, int number) {
#ifdef SEARCH
  for (int i = 0; i < count; ++i) sink = seen[i] == number;
#endif
  return count == 0 || seen[count - 1] != number;
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
  int* seen = calloc(count + 1, sizeof *seen);
  prepare(count);
  for (int i = 0; i < count; ++i) seen[i] = is_new(seen, i, i);
  free(seen);
  return 0;
}
