// A function that jumps within itself, and a caller that goes on working after it. With -DPLUGIN
// they are a library. Otherwise the program runs its own pair, and then that of the library that
// its argument names.
#include <dlfcn.h>
#include <stdlib.h>

#include "spin.h"

#ifdef __aarch64__
#define JUMP "b"
#else
#define JUMP "jmp"
#endif

__attribute__((noinline)) static void jumper(void) {
  __asm__ volatile(JUMP " 1f; nop; 1:");
  keep(malloc(100));
}

__attribute__((noinline)) void caller(void) {
  for (int i = 0; i < 100; ++i) jumper();
  spin(1000000);
}

#ifndef PLUGIN
int main(int count, char** arguments) {
  caller();
  ((void (*)(void))dlsym(dlopen(arguments[count - 1], RTLD_NOW), "caller"))();
}
#endif
