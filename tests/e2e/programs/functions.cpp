// Functions to name as a region. Each call's own loop has 200,000 instructions.
#include <ucontext.h>

#include <thread>
#include <vector>

#include "spin.h"

#define APART __attribute__((noinline))

namespace work {
APART void inner(const char*) { spin(200'000); }
APART void outer() {
  spin(200'000);
  inner("");
}
APART void recursive(int depth) {
  if (depth > 1) recursive(depth - 1);
  spin(200'000);
}
APART void overloaded(int) { spin(200'000); }
APART void overloaded(long) { spin(400'000); }
APART void delegating() { std::thread(outer).join(); }
APART void on_fiber() {
  static ucontext_t back;
  static ucontext_t fiber;
  std::vector<char> stack(1 << 14);
  getcontext(&fiber);
  fiber.uc_stack = {stack.data(), 0, stack.size()};
  fiber.uc_link = &back;
  makecontext(
      &fiber, [] { spin(200'000); }, 0);
  swapcontext(&back, &fiber);
}
APART void unused() { spin(200'000); }
inline __attribute__((always_inline)) void partly_inlined() { spin(200'000); }
}  // namespace work

int main(int count, char**) {
  work::on_fiber();
  spin(2'000'000);
  work::outer();
  work::recursive(count + 2);
  work::overloaded(1);
  work::overloaded(1L);
  work::partly_inlined();
  void (*volatile pointer)() = work::partly_inlined;
  pointer();
  if (count > 1) work::delegating();
  if (count > 9) work::unused();
}
