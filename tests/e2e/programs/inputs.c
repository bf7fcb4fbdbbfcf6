// Uses a path in the way that its first argument names, and works for as long as that tells it to.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef ROUNDS
long rounds(void) { return ROUNDS; }
int main(void) { return ROUNDS; }
#else
long rounds(void) __attribute__((weak));

static long digit_in(int fd) {
  char digit = '0';
  return read(fd, &digit, 1) == 1 ? digit - '0' : 0;
}

static long exit_code_of(const char* program) {
  int status = 0;
  if (fork() == 0) _exit(execlp(program, program, NULL) != 0 ? 0 : 1);
  wait(&status);
  return WEXITSTATUS(status);
}

static long count_entries(const char* path) {
  long count = 0;
  for (DIR* directory = opendir(path); readdir(directory) != NULL;) ++count;
  return count;
}

// Reads a file, makes one of the same name in $TMPDIR, and waits until that has been removed.
static long read_then_wait(const char* path) {
  const long digit = digit_in(open(path, O_RDONLY));
  if (chdir(getenv("TMPDIR")) != 0 || close(creat(path, 0600)) != 0) return -1;
  while (access(path, F_OK) == 0) usleep(10000);
  return digit;
}

static long spin_at_random(void) {
  unsigned short count = 0;
  if (getentropy(&count, sizeof count) != 0) return -1;
  for (volatile long i = 0; i < count; ++i) {
  }
  return 0;
}

static long use(const char* way, const char* path) {
#define IS(name) (strcmp(way, name) == 0)
  struct stat file;
  char text[4096] = "0";
  if (IS("open")) return digit_in(open(path, O_RDONLY));
  if (IS("openat")) return digit_in(openat(open("data", O_RDONLY), path, O_RDONLY));
  if (IS("chdir")) return chdir(path) == 0 ? digit_in(open("n", O_RDONLY)) : -1;
  if (IS("syscall")) return digit_in((int)syscall(SYS_open, path, O_RDONLY));
  if (IS("mmap")) return *(char*)mmap(0, 1, PROT_READ, MAP_PRIVATE, open(path, O_RDONLY), 0) - '0';
  if (IS("access")) return access(path, F_OK) == 0 ? 2 : 1;
  if (IS("stat")) return stat(path, &file) == 0 ? file.st_size : -1;
  if (IS("readlink")) return readlink(path, text, sizeof text);
  if (IS("list")) return count_entries(path);
  if (IS("library")) return rounds();
  if (IS("dlopen")) return ((long (*)(void))dlsym(dlopen(path, RTLD_NOW), "rounds"))();
  if (IS("exec")) return exit_code_of(path);
  if (IS("getenv")) return atol(getenv(path));
  if (IS("write")) return write(creat(path, 0600), getenv("DIGIT"), 1);
  if (IS("socket")) return close(socket(AF_INET, SOCK_STREAM, 0)) + 1;
  if (IS("random")) return spin_at_random();
  if (IS("wait")) return read_then_wait(path);
  if (chdir(getenv("TMPDIR")) != 0) return -1;
  if (IS("temporary")) return write(creat(path, 0600), "1", 1);
  if (IS("symlink")) return symlink(path, "link") == 0 ? digit_in(open("link", O_RDONLY)) : -1;
  return -1;
}

int main(int count, char** arguments) {
  const long result = count == 3 ? use(arguments[1], arguments[2]) : -1;
  for (volatile long i = 0; i < result * 100000; ++i) {
  }
  return result < 0;
}
#endif
