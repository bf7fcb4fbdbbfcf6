// Hooks for GoogleTest. A test is measured from OnTestStart to OnTestEnd, which includes its
// fixture and leaves out the printing.

#include <unistd.h>

#include "probe/frameworks/hooks.h"

namespace grindgate::probe {
namespace {

using protocol::Point;

// These mirror the first members of the classes with the same names. The runner asks for tests by
// name only if the program uses libstdc++, and checks each name against the program's own list.
struct StdString {
  const char* data;
  std::size_t size;
  std::array<char, 16> short_string;
};
struct TestSuite {
  const void* vtable;
  StdString name;
};
struct TestInfo {
  StdString suite_name;
  StdString name;
};
struct TestPartResult {
  enum class Type { success, non_fatal_failure, fatal_failure, skip } type;
};

// Whether GoogleTest is inside the test that the runner asked for.
bool in_selected_test = false;

// A failure or a skip is reported again at the test's end. The first report can be lost, because
// the test may have used up its file descriptors or dropped its privileges at that moment.
bool has_failed = false;
bool has_skipped = false;

bool is_test_measured() {
  return state.mode.scope == Scope::gtest ||
         (state.mode.scope == Scope::gtest_asking && in_selected_test);
}

// Calls a function so that stack traces show no callers above it. Massif would otherwise record and
// print GoogleTest's dozen outer frames for every allocation.
__attribute__((noinline)) void call_as_outermost(OrigFn original, const char* self) {
  arch::end_stack_traces_here();
  CALL_FN_v_W(original, self);
}

// Runs a suite or a test if the runner says so, either here or in a forked child.
void run_if_selected(OrigFn original, const char* self, Point point, const char* name) {
  prepare_to_serve();
  if (!should_run(point, name)) return;
  in_selected_test = point == Point::test;
  call_as_outermost(original, self);
  in_selected_test = false;
  exit_if_forked_child(0);
}

// Ends a run in which a test has begun although the probe was to skip it. The runner tries another
// way to measure the set-up.
void abandon_run() {
  send_event(Event::started);
  _exit(0);
}

}  // namespace

GRINDGATE_HOOK(gtest_suite, ZuZZN7testing9TestSuite3RunEv) {
  if (state.mode.scope != Scope::gtest_asking) return call(original, self, argument, extra);
  run_if_selected(original, self, Point::suite,
                  reinterpret_cast<const TestSuite*>(self)->name.data);
  return 0;
}

GRINDGATE_HOOK(gtest_test, ZuZZN7testing8TestInfo3RunEv) {
  if (state.mode.skips_tests) return 0;
  if (state.mode.scope == Scope::gtest) {
    call_as_outermost(original, self);
    return 0;
  }
  if (state.mode.scope != Scope::gtest_asking) return call(original, self, argument, extra);
  const auto* test = reinterpret_cast<const TestInfo*>(self);
  LongText name;
  name << test->suite_name.data << '.' << test->name.data;
  run_if_selected(original, self, Point::test, name.c_str());
  return 0;
}

GRINDGATE_HOOK(gtest_start,
               ZuZZN7testing8internal17TestEventRepeater11OnTestStartERKNSZu8TestInfoE) {
  const long result = call(original, self, argument, extra);
  if (is_test_measured()) begin_test();
  if (state.mode.skips_tests) abandon_run();
  return result;
}

GRINDGATE_HOOK(gtest_end, ZuZZN7testing8internal17TestEventRepeater9OnTestEndERKNSZu8TestInfoE) {
  if (is_test_measured()) {
    close_region();
    if (has_failed) send_event(Event::failure);
    if (has_skipped) send_event(Event::skip);
    send_event(Event::finished);
  }
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(
    gtest_result,
    ZuZZN7testing8internal17TestEventRepeater16OnTestPartResultERKNSZu14TestPartResultE) {
  using Type = TestPartResult::Type;
  const Type type = reinterpret_cast<const TestPartResult*>(argument)->type;
  if (state.mode.scope == Scope::gtest_asking && type != Type::success) {
    send_event(type == Type::skip ? Event::skip : Event::failure);
    (type == Type::skip ? has_skipped : has_failed) |= in_selected_test;
  }
  return call(original, self, argument, extra);
}

}  // namespace grindgate::probe
