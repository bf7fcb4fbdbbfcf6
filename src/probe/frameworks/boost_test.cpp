// Hooks for Boost.Test. It runs a case and each of its fixtures through its execution monitor. It
// also runs global fixtures that way, so only the calls made during a case are measured.

#include "probe/frameworks/hooks.h"

namespace grindgate::probe {
namespace {

// Mirrors the first member of boost::unit_test::test_unit.
struct TestUnit {
  enum class Type { test_case = 0x01, test_suite = 0x10 } type;
};

bool in_test_case = false;

}  // namespace

GRINDGATE_HOOK(boost_run, ZuZZN5boost9unitZutest9framework3runEmb) {
  if (state.mode.scope == Scope::boost && !select_case()) return 0;
  return call(original, self, argument, extra);
}

// A forked child exits only here, because Boost.Test's report is not complete any earlier.
GRINDGATE_HOOK(boost_main, ZuZZN5boost9unitZutest14unitZutestZumainEPFZa) {
  const bool is_outermost = state.mode.scope == Scope::boost && !region_was_opened();
  const long code = call(original, self, argument, extra);
  if (is_outermost) exit_if_forked_child(static_cast<int>(code));
  return code;
}

GRINDGATE_HOOK(
    boost_unit,
    ZuZZN5boost9unitZutest19resultsZucollectorZut15testZuunitZustartERKNS0Zu9testZuunitE) {
  in_test_case = reinterpret_cast<const TestUnit*>(argument)->type == TestUnit::Type::test_case;
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(
    boost_unit_end,
    ZuZZN5boost9unitZutest19resultsZucollectorZut16testZuunitZufinishERKNS0Zu9testZuunitEm) {
  in_test_case = false;
  return call(original, self, argument, extra);
}

GRINDGATE_HOOK(
    boost_execute,
    ZuZZN5boost9unitZutest19unitZutestZumonitorZut21executeZuandZutranslateERKNSZu8functionIFvvEEEZa) {
  if (state.mode.skips_tests && in_test_case) return 0;  // this is Boost.Test's test_ok
  const bool is_test = state.mode.scope == Scope::boost && in_test_case && !state.in_region;
  if (is_test) begin_test();
  const long result = call(original, self, argument, extra);
  if (is_test) end_test();
  return result;
}

// under_debugger reads /proc inside the region, at a cost that depends on the length of the pid.
GRINDGATE_HOOK(boost_debugger, ZuZZN5boost5debug14underZudebuggerEv) {
  return state.mode.scope == Scope::boost ? 0 : call(original, self, argument, extra);
}

}  // namespace grindgate::probe
