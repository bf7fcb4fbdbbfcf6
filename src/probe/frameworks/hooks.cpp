#include "probe/frameworks/hooks.h"

namespace grindgate::probe {

void begin_test() {
  send_event(Event::started);
  open_region();
}

void end_test() {
  close_region();
  send_event(Event::finished);
}

long call(OrigFn original, const char* self, const char* argument, long extra) {
  long result = 0;
  CALL_FN_W_WWW(result, original, self, argument, extra);
  return result;
}

long call_unmeasured(Scope scope, OrigFn original, const char* self, const char* argument,
                     long extra) {
  if (state.mode.scope == scope) toggle_thread_pause();
  const long result = call(original, self, argument, extra);
  if (state.mode.scope == scope) toggle_thread_pause();
  return result;
}

long run_cases(Scope scope, OrigFn original, const char* self, const char* argument, long extra) {
  // A test may itself run a framework's cases, and that call is part of the test.
  const bool is_outermost = state.mode.scope == scope && !region_was_opened();
  if (is_outermost && !select_case()) return 0;
  const long code = call(original, self, argument, extra);
  if (is_outermost) exit_if_forked_child(static_cast<int>(code));
  return code;
}

}  // namespace grindgate::probe
