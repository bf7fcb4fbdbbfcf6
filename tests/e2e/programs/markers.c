// Two regions of 200,000 instructions each, amid 2,000,000 more. The argument's letters pick the
// markers: i for START and STOP, t for TOGGLE, d for a dump, w to work in another thread,
// and s to start a program.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/callgrind.h>

#include "spin.h"

static void* work(void* unused) {
  spin(200000);
  return unused;
}

int main(int argc, char** argv) {
  const char* letters = argc > 1 ? argv[1] : "";
  const int starts = strchr(letters, 'i') != NULL;
  const int toggles = strchr(letters, 't') != NULL;
  const int dumps = strchr(letters, 'd') != NULL;
  const int delegates = strchr(letters, 'w') != NULL;
  const int spawns = strchr(letters, 's') != NULL;
  free(keep(malloc(500000)));
  for (int round = 0; round < 2; ++round) {
    spin(1000000);
    pthread_t thread;
    if (starts) CALLGRIND_START_INSTRUMENTATION;
    if (toggles) CALLGRIND_TOGGLE_COLLECT;
    if (spawns && system("true") != 0) return 1;
    if (!delegates) work(NULL);
    if (delegates && pthread_create(&thread, NULL, work, NULL) == 0) pthread_join(thread, NULL);
    if (toggles) CALLGRIND_TOGGLE_COLLECT;
    if (dumps) CALLGRIND_DUMP_STATS;
    if (starts) CALLGRIND_STOP_INSTRUMENTATION;
  }
  return 0;
}
