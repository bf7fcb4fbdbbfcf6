// With -DPLUGIN, a library that allocates through ALLOCATE. Otherwise, a program that loads the
// library that its argument names, calls it and unloads it.
#include <dlfcn.h>
#include <stdlib.h>

#ifdef PLUGIN
static char pool[1 << 21];
__attribute__((noinline)) void* FROM_POOL(size_t bytes) { return bytes < sizeof pool ? pool : 0; }
void* grow(void) { return ALLOCATE(1000000); }
#else
int main(int count, char** arguments) {
  void* library = dlopen(arguments[count - 1], RTLD_NOW);
  void* (*grow)(void) = (void* (*)(void))dlsym(library, "grow");
  return grow() == NULL || dlclose(library) != 0;
}
#endif
