// A program without a framework. Its argument says what it does.
#define _GNU_SOURCE
#include <malloc.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

static void borrow(size_t bytes) { free(keep(malloc(bytes))); }

__attribute__((noinline)) static void* noise(size_t bytes) { return keep(malloc(bytes)); }

static void processes(const char* how, char* self) {
  char* arguments[] = {self, "child", NULL};
  char* no_environment[] = {NULL};
  pid_t child = 0;
  borrow(8000000);
  spin(2000000);
  if (strcmp(how, "exec") == 0) execve(self, arguments, no_environment);
  if (strcmp(how, "spawn") == 0) posix_spawn(&child, self, NULL, NULL, arguments, environ);
  if (strcmp(how, "system") == 0 && system("exec \"$SELF\" child") != 0) exit(1);
  if (strcmp(how, "raw") == 0 && syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) _exit(0);
  if (strcmp(how, "killed") == 0) {
    int ends[2];
    char byte = 0;
    if (pipe(ends) != 0) exit(1);
    if ((child = fork()) == 0 && write(ends[1], &byte, 1) == 1) pause();
    if (read(ends[0], &byte, 1) == 1) kill(child, SIGKILL);
  }
  if (strcmp(how, "daemon") == 0 && fork() == 0) {
    setsid();
    usleep(500000);
    borrow(100000);
    spin(1000000);
    _exit(0);
  }
  if (strcmp(how, "daemon") != 0) wait(NULL);
}

static void heaps(const char* how) {
  if (strcmp(how, "never-free") == 0) {
    borrow(1000);
    for (int i = 0; i < 10000; ++i) keep(malloc(1008));
  } else if (strcmp(how, "shrink") == 0) {
    free(keep(realloc(keep(realloc(keep(malloc(1000000)), 2000000)), 16)));
  } else if (strcmp(how, "shrink-and-keep") == 0) {
    for (int i = 0; i < 10; ++i) keep(realloc(keep(malloc(1000000)), 16));
  } else if (strcmp(how, "pvalloc") == 0) {
    free(keep(pvalloc(1048576)));
  } else if (strcmp(how, "mixed") == 0) {
    char stack[1000000];
    keep(memset(stack, 1, sizeof stack));
    keep(mmap(NULL, 64 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    noise(500000);
    borrow(2000000);
  }
}

// Costs less each time that it runs under callgrind, which it counts in a file.
static void unsteady(void) {
  FILE* runs = fopen("runs", "a");
  fputc('x', runs);
  spin(ftell(runs) == 1 ? 3000000 : 1000000);
  fclose(runs);
}

int main(int argc, char** argv) {
  const char* what = argc > 1 ? argv[1] : "child";
  if (strcmp(what, "child") == 0) {
    borrow(100000);
    spin(1000000);
  }
  if (strcmp(what, "process") == 0) processes(argv[2], argv[0]);
  if (strcmp(what, "heap") == 0) heaps(argv[2]);
  if (strcmp(what, "unsteady") == 0) unsteady();
#ifdef __aarch64__
  if (strcmp(what, "sve") == 0) __asm__ volatile(".arch_extension sve\n ptrue p0.b");
#else
  if (strcmp(what, "avx512") == 0) __asm__ volatile("vpxord %zmm0, %zmm0, %zmm0");
#endif
  if (strcmp(what, "quit") == 0) _exit(0);
  if (strcmp(what, "hang") == 0) pause();
  if (strcmp(what, "flood") == 0) {
    static char block[1 << 20];
    memset(block, 'x', sizeof block);
    for (int i = 0; i < 2048; ++i) fwrite(block, 1, sizeof block, stdout);
    return 1;
  }
  if (strcmp(what, "environment") == 0) {
    for (char** entry = environ; *entry != NULL; ++entry) puts(*entry);
    printf("terminal=%d\n", isatty(0) || isatty(1) || fopen("/dev/tty", "r") != NULL);
    return 1;
  }
  return 0;
}
