// Hooks for Catch2. It runs a test between two calls to the XML reporter, which grindgate selects.

#include "probe/frameworks/hooks.h"

namespace grindgate::probe {

GRINDGATE_HOOK(catch_run, ZuZZN5Catch7Session11runInternalEv) {
  return run_cases(Scope::catch2, original, self, argument, extra);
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

// A section's report names its source file, so its cost would depend on where the sources were.
GRINDGATE_HOOK(catch_section, ZuZZN5Catch11XmlReporter1ZasectionZaERKNSZu1ZaSectionZaE) {
  return call_unmeasured(Scope::catch2, original, self, argument, extra);
}

}  // namespace grindgate::probe
