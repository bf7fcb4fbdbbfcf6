// Finds where each test framework begins and ends a test's own code. Valgrind's wrappers reach
// functions inside the program, so nothing needs to be relinked.

#include <valgrind/valgrind.h>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

using protocol::Point;

void begin_test() {
  tell(Event::started);
  open_region();
}

// A test may be unable to tell at the time, having used up its descriptors or dropped its rights.
bool has_failed = false;
bool has_skipped = false;

void end_test() {
  close_region();
  if (has_failed) tell(Event::failure);
  if (has_skipped) tell(Event::skip);
  tell(Event::finished);
}

// Whether the framework is inside the test that was asked for.
bool armed = false;

bool gtest_is_armed() {
  return state.mode.scope == Scope::gtest || (state.mode.scope == Scope::gtest_asking && armed);
}

// The characters of a libstdc++ std::string. grindgate asks for names only with that library, and
// checks them against the program's own list.
const char* string_at(const char* object, std::size_t offset) {
  return *reinterpret_cast<const char* const*>(object + offset);
}

// Calls a function as if nothing had called this one. Massif would otherwise record and print the
// framework's dozen outer frames for every allocation.
__attribute__((noinline)) void call_as_outermost(OrigFn original, const char* self) {
  asm volatile(".cfi_escape 0x16, 16, 1, 0x30");  // DW_CFA_val_expression: the return address is 0
  CALL_FN_v_W(original, self);
}

void run_in_turn(OrigFn original, const char* self, Point point, const char* name) {
  prepare_to_serve();
  if (!take_turn(point, name)) return;
  armed = point == Point::test;
  call_as_outermost(original, self);
  armed = false;
  leave_if_child(0);
}

}  // namespace

// Defines a wrapper for a function of any object, with `original` in scope.
#define GRINDGATE_HOOK(name, symbol)                                                      \
  static long name(OrigFn original, const char* self, const char* argument, long extra);  \
  GRINDGATE_EXPORT long I_WRAP_SONAME_FNNAME_ZZ(Za, symbol)(const char* a, const char* b, \
                                                            long c) {                     \
    OrigFn original;                                                                      \
    VALGRIND_GET_ORIG_FN(original);                                                       \
    return name(original, a, b, c);                                                       \
  }                                                                                       \
  static long name(OrigFn original, const char* self, const char* argument, long extra)

static long call(OrigFn original, const char* self, const char* argument, long extra) {
  long result = 0;
  CALL_FN_W_WWW(result, original, self, argument, extra);
  return result;
}

static long call_outside(Scope scope, OrigFn original, const char* self, const char* argument,
                         long extra) {
  if (state.mode.scope == scope) toggle_pause();
  const long result = call(original, self, argument, extra);
  if (state.mode.scope == scope) toggle_pause();
  return result;
}

// The server alone goes on into the rest of main, which may tear down what every child needs.
static long run_cases(Scope scope, OrigFn original, const char* self, const char* argument,
                      long extra) {
  const bool is_own = state.mode.scope == scope && !has_opened();
  if (is_own && !select_case()) return 0;
  const long code = call(original, self, argument, extra);
  if (is_own) leave_if_child(static_cast<int>(code));
  return code;
}

// GoogleTest. From OnTestStart to OnTestEnd covers the fixture, and leaves out the printing.

GRINDGATE_HOOK(gtest_suite, ZuZZN7testing9TestSuite3RunEv) {
  if (state.mode.scope != Scope::gtest_asking) return call(original, self, argument, extra);
  run_in_turn(original, self, Point::suite, string_at(self, 8));
  return 0;
}

GRINDGATE_HOOK(gtest_test, ZuZZN7testing8TestInfo3RunEv) {
  if (state.mode.scope == Scope::gtest) {
    call_as_outermost(original, self);
    return 0;
  }
  if (state.mode.scope != Scope::gtest_asking) return call(original, self, argument, extra);
  LongText name;
  name << string_at(self, 0) << '.' << string_at(self, 32);
  run_in_turn(original, self, Point::test, name.c_str());
  return 0;
}

GRINDGATE_HOOK(gtest_start,
               ZuZZN7testing8internal17TestEventRepeater11OnTestStartERKNSZu8TestInfoE) {
  const long result = call(original, self, argument, extra);
  if (gtest_is_armed()) begin_test();
  return result;
}

GRINDGATE_HOOK(gtest_end, ZuZZN7testing8internal17TestEventRepeater9OnTestEndERKNSZu8TestInfoE) {
  if (gtest_is_armed()) end_test();
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(
    gtest_result,
    ZuZZN7testing8internal17TestEventRepeater16OnTestPartResultERKNSZu14TestPartResultE) {
  // A TestPartResult starts with its type: success, two kinds of failure, or skip.
  const int type = *reinterpret_cast<const int*>(argument);
  if (state.mode.scope == Scope::gtest_asking && type != 0) {
    tell(type == 3 ? Event::skip : Event::failure);
    (type == 3 ? has_skipped : has_failed) |= armed;
  }
  return call(original, self, argument, extra);
}

// Catch2 and doctest call a test between two calls to the reporter that grindgate selects.

GRINDGATE_HOOK(catch_run, ZuZZN5Catch7Session11runInternalEv) {
  return run_cases(Scope::catch2, original, self, argument, extra);
}

GRINDGATE_HOOK(doctest_run, ZuZZN7doctest7Context3runEv) {
  return run_cases(Scope::doctest, original, self, argument, extra);
}

GRINDGATE_HOOK(catch_start, ZuZZN5Catch11XmlReporter16testCaseStartingERKNSZu12TestCaseInfoE) {
  const long result = call(original, self, argument, extra);
  if (state.mode.scope == Scope::catch2) begin_test();
  return result;
}

GRINDGATE_HOOK(catch_end, ZuZZN5Catch11XmlReporter13testCaseEndedERKNSZu13TestCaseStatsE) {
  if (state.mode.scope == Scope::catch2) end_test();
  return call(original, self, argument, extra);
}

// A report of a section names its file, so the cost would depend on where the sources were.
GRINDGATE_HOOK(catch_section, ZuZZN5Catch11XmlReporter1ZasectionZaERKNSZu1ZaSectionZaE) {
  return call_outside(Scope::catch2, original, self, argument, extra);
}

GRINDGATE_HOOK(doctest_subcase, ZuZZN7doctestZa11XmlReporter1ZasubcaseZuZa) {
  return call_outside(Scope::doctest, original, self, argument, extra);
}

GRINDGATE_HOOK(doctest_start,
               ZuZZN7doctestZa11XmlReporter15testZucaseZustartERKNSZu12TestCaseDataE) {
  const long result = call(original, self, argument, extra);
  if (state.mode.scope == Scope::doctest) begin_test();
  return result;
}

GRINDGATE_HOOK(doctest_end,
               ZuZZN7doctestZa11XmlReporter13testZucaseZuendERKNSZu20CurrentTestCaseStatsE) {
  if (state.mode.scope == Scope::doctest) end_test();
  return call(original, self, argument, extra);
}

// Boost.Test runs a case and each of its fixtures under its monitor, but also global fixtures.

GRINDGATE_HOOK(boost_run, ZuZZN5boost9unitZutest9framework3runEmb) {
  if (state.mode.scope == Scope::boost && !select_case()) return 0;
  return call(original, self, argument, extra);
}

// Its report is whole only here.
GRINDGATE_HOOK(boost_main, ZuZZN5boost9unitZutest14unitZutestZumainEPFZa) {
  const bool is_own = state.mode.scope == Scope::boost && !has_opened();
  const long code = call(original, self, argument, extra);
  if (is_own) leave_if_child(static_cast<int>(code));
  return code;
}

GRINDGATE_HOOK(
    boost_unit,
    ZuZZN5boost9unitZutest19resultsZucollectorZut15testZuunitZustartERKNS0Zu9testZuunitE) {
  armed = *reinterpret_cast<const int*>(argument) == 1;  // a test_unit starts with its type
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(
    boost_unit_end,
    ZuZZN5boost9unitZutest19resultsZucollectorZut16testZuunitZufinishERKNS0Zu9testZuunitEm) {
  armed = false;
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(
    boost_execute,
    ZuZZN5boost9unitZutest19unitZutestZumonitorZut21executeZuandZutranslateERKNSZu8functionIFvvEEEZa) {
  const bool is_test = state.mode.scope == Scope::boost && armed && !state.open;
  if (is_test) begin_test();
  const long result = call(original, self, argument, extra);
  if (is_test) end_test();
  return result;
}

// It would read /proc inside the region, at a cost that depends on the digits of the process's id.
GRINDGATE_HOOK(boost_debugger, ZuZZN5boost5debug14underZudebuggerEv) {
  return state.mode.scope == Scope::boost ? 0 : call(original, self, argument, extra);
}

}  // namespace grindgate::probe
