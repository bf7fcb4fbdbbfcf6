// Allocates through jemalloc's own interface, which massif does not replace.
#include <jemalloc/jemalloc.h>

int main(void) { return mallocx(1000000, 0) == NULL; }
