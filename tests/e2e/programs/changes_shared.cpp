// The shared library of changes.cpp, with the same marks.

// clang-format off
static volatile long state;

__attribute__((noinline)) long escape(int byte) {
  for (int i = 0; i < 20; ++i) state = state + byte;
  return state;
}

long encode(int count) {
  long sum = 0;
  for (int i = 0; i < count; ++i) {
    if (i % 8 == 0) sum += escape(i);  // old
    sum += escape(i);  // new guilty:SharedLibrary
  }
  return sum;
}
