// Reads a number of instructions to run and an exit code. They come from the file that its argument
// or $FILE names, or else from its standard input.

#include <stdio.h>
#include <stdlib.h>

#include "spin.h"

static const char* path;

__attribute__((constructor)) static void initialise(void) {
  path = getenv("FILE");
  spin(1000000);
}

__attribute__((noinline)) void work(long instructions) { spin(instructions); }

int main(int count, char** arguments) {
  if (count > 1) path = arguments[1];
  FILE* file = path != NULL ? fopen(path, "r") : stdin;
  long instructions = 0;
  int code = 0;
  if (file == NULL || fscanf(file, "%ld %d", &instructions, &code) != 2) return 99;
  work(instructions);
  free(keep(malloc(instructions)));
  return code;
}
