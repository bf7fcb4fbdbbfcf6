#pragma once

// What the frameworks' files share. Each of them finds where its framework begins and ends a test's
// own code, by hooking the framework's functions. The hooks are Valgrind's function wrappers, which
// also reach functions inside the program, so nothing needs to be relinked.
//
// A hook that calls a test stays on the stack while the test runs. If the size of its frame
// changes, the test's stack moves, and so can its cache misses. After an edit here, compare a
// program's counters with those of the last release.

#include <valgrind/valgrind.h>

#include "probe/probe.h"

// Defines a hook for the function `symbol` of any object. The symbol is a mangled name in
// Valgrind's Z-encoding, where Zu is "_", ZZ is "Z" and Za is the wildcard "*". The body that
// follows sees the hooked function as `original`, and its first three arguments.
#define GRINDGATE_HOOK(name, symbol)                                                      \
  static long name(OrigFn original, const char* self, const char* argument, long extra);  \
  GRINDGATE_EXPORT long I_WRAP_SONAME_FNNAME_ZZ(Za, symbol)(const char* a, const char* b, \
                                                            long c) {                     \
    OrigFn original;                                                                      \
    VALGRIND_GET_ORIG_FN(original);                                                       \
    return name(original, a, b, c);                                                       \
  }                                                                                       \
  static long name(OrigFn original, const char* self, const char* argument, long extra)

namespace grindgate::probe {

// These mark the start and the end of a test's own code, and measure what lies between.
void begin_test();
void end_test();

// Calls the hooked function.
long call(OrigFn original, const char* self, const char* argument, long extra);

// Calls the hooked function, and leaves its cost out if `scope` is the one being measured.
long call_unmeasured(Scope scope, OrigFn original, const char* self, const char* argument,
                     long extra);

// Calls a framework's function that runs all the selected cases, after asking the runner which case
// to select. A child that was forked to run the case exits afterwards. Only the fork server goes on
// into the rest of main, because that may tear down something that every child needs.
long run_cases(Scope scope, OrigFn original, const char* self, const char* argument, long extra);

}  // namespace grindgate::probe
