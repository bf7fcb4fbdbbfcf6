// Writes each cell of a square matrix once, by rows or by columns; or sums it by columns
// between markers. Build it with -O0.
#include <cstdlib>
#include <cstring>

#ifdef MARKERS
#include <valgrind/callgrind.h>
#endif

int main(int, char** argv) {
  const bool by_rows = std::strcmp(argv[1], "rows") == 0;
  int size = std::atoi(argv[2]);
  int** cells = new int*[size];
  for (int i = 0; i < size; ++i) cells[i] = new int[size];
  for (int i = 0; by_rows && i < size; ++i) {
    for (int j = 0; j < size; ++j) cells[i][j] = 1;
  }
  for (int i = 0; !by_rows && i < size; ++i) {
    for (int j = 0; j < size; ++j) cells[j][i] = 1;
  }
#ifdef MARKERS
  long sum = 0;
  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_TOGGLE_COLLECT;
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) sum += cells[j][i];
  }
  CALLGRIND_TOGGLE_COLLECT;
  CALLGRIND_STOP_INSTRUMENTATION;
  return sum == static_cast<long>(size) * size ? 0 : 1;
#endif
}
