// grow begins with inlined code, and ends with a jump to malloc, which leaves no frame.
#include <stdlib.h>

static int is_too_large(size_t count) { return count > 1000000; }

__attribute__((noinline)) void* grow(size_t count) {
  return is_too_large(count) ? NULL : malloc(count * 1000);
}

int main(int argc, char** argv) {
  void* volatile block = grow(argv[0] != NULL ? argc : 2);
  free(block);
  return 0;
}
