#include "unity.h"

#include <setjmp.h>
#include <stdio.h>

static jmp_buf end_of_case;
static const char* case_verdict;
static int failures;

void UnityEndWith(const char* verdict) {
  case_verdict = verdict;
  longjmp(end_of_case, 1);
}

// NOLINTNEXTLINE(readability-identifier-naming)
__attribute__((noinline)) void UnityConcludeTest(const char* name, int line) {
  failures += case_verdict[0] == 'F';
  printf("cases.c:%d:%s:%s\n", line, name, case_verdict);
}

void UnityDefaultTestRun(void (*function)(void), const char* name, int line) {
  case_verdict = "PASS";
  if (setjmp(end_of_case) == 0) {
    setUp();
    function();
  }
  tearDown();
  UnityConcludeTest(name, line);
}

int UnityEnd(void) { return failures; }
