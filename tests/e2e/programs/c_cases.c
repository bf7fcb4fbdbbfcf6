// The same cases under Unity, cmocka or Check. FACTOR multiplies the work of `work`.

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "spin.h"

#ifndef FACTOR
#define FACTOR 1
#endif

#if defined(UNITY)
#include "unity.h"
#define CASE(name) static void name(void)
#define EXPECT(condition) \
  if (!(condition)) TEST_FAIL()
#define SKIP() TEST_IGNORE()
#define CASES(each) each(small) each(large) each(heap) each(needs_heap) BROKEN(each) each(skips)
#elif defined(CMOCKA)
// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on
#define CASE(name) static void name(void** state)
#define EXPECT(condition) assert_true(condition)
#define SKIP() skip()
#define CASES(each) each(small) each(large) each(heap) each(needs_heap) BROKEN(each) each(skips)
#else
#include <check.h>
#define CASE(name) START_TEST(name)
#define EXPECT(condition) ck_assert(condition)
#define CASES(each) each(small) each(large) each(heap) BROKEN(each)
#endif

#ifdef HAS_FAILURE
#define BROKEN(each) each(fails)
#else
#define BROKEN(each)
#endif

__attribute__((noinline)) void work(long instructions) { spin(instructions * FACTOR); }
static volatile int heap_has_run;

CASE(small) { work(100000); }
CASE(large) { work(1000000); }
CASE(heap) {
  free(keep(malloc(1000000)));
  heap_has_run = 1;
}
CASE(fails) { EXPECT(heap_has_run == 2); }

#ifdef SKIP
CASE(needs_heap) {
  EXPECT(heap_has_run);
  work(200000);
}
CASE(skips) { SKIP(); }
#endif

#if defined(UNITY)
void setUp(void) {}
void tearDown(void) {}
#define RUN(name) RUN_TEST(name);
int main(void) {
  spin(3000000);
  UNITY_BEGIN();
  CASES(RUN)
  RUN(small)
  return UNITY_END();
}
#elif defined(CMOCKA)
static int prepare(void** state) {
  spin(3000000);
  return 0;
}
#define ENTRY(name) cmocka_unit_test(name),
int main(void) {
  const struct CMUnitTest tests[] = {CASES(ENTRY) cmocka_unit_test_setup(small, prepare)};
  return cmocka_run_group_tests(tests, prepare, NULL);
}
#else
CASE(looped) { work(100000 * _i); }
CASE(aborts) { abort(); }
static void* assert_often(void* result) {
  for (int i = 0; i < 200; ++i) {
    void* block = keep(malloc(10000));
    ck_assert(block != NULL);
    free(block);
  }
  return result;
}
CASE(threads) {
  pthread_t other;
  pthread_create(&other, NULL, assert_often, NULL);
  assert_often(NULL);
  pthread_join(other, NULL);
}
#define ADD(name) tcase_add_test(group, name);
int main(void) {
  spin(3000000);
  Suite* suite = suite_create("suite");
  TCase* group = tcase_create("core");
  CASES(ADD)
  ADD(threads)
  tcase_add_loop_test(group, looped, 1, 3);
  tcase_add_test_raise_signal(group, aborts, SIGABRT);
  suite_add_tcase(suite, group);
  SRunner* runner = srunner_create(suite);
  srunner_run_all(runner, CK_NORMAL);
  return srunner_ntests_failed(runner) != 0;
}
#endif
