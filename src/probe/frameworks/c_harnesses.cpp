// Hooks for Unity, cmocka and Check. The probe asks the runner about each case that the program
// hands to its harness, and passes on only those that are to run.

#include "probe/frameworks/c_harnesses.h"

#include <sys/mman.h>

#include "probe/frameworks/hooks.h"

namespace grindgate::probe {
namespace {

using protocol::Answer;

// A case may itself run cases, and those are part of it.
bool is_inside_case = false;

bool chooses_cases(Scope scope) {
  return !is_inside_case && (state.mode.scope == scope || state.mode.skips_tests);
}

bool is_measured(Answer answer) {
  return answer == Answer::run_here || answer == Answer::run_forked;
}

// Names may repeat, so the runner knows a case by its position and its name.
__attribute__((noinline)) Answer ask_about(const char* name) {
  static unsigned long position = 0;
  static bool is_forked = false;
  if (state.mode.skips_tests || is_forked) return Answer::pass_over;
  LongText selector;
  selector.number(++position) << ' ' << (CaseName() << name).c_str();
  const Answer answer = serve(protocol::Point::test, selector.c_str());
  is_forked = answer == Answer::run_forked;
  return answer;
}

void end_test_if_open() {
  if (state.in_region) end_test();
}

}  // namespace

// Unity. A case is measured with its setUp and tearDown, and its verdict is read from the output.

GRINDGATE_HOOK(unity_run, UnityDefaultTestRun) {
  if (!chooses_cases(Scope::unity)) return call(original, self, argument, extra);
  const Answer answer = ask_about(argument);
  if (answer == Answer::pass_over) return 0;
  is_inside_case = true;
  if (is_measured(answer)) begin_test();
  call(original, self, argument, extra);
  // The region is still open only if the compiler has inlined UnityConcludeTest.
  end_test_if_open();
  is_inside_case = false;
  exit_if_forked_child(0);
  return 0;
}

GRINDGATE_HOOK(unity_conclude, UnityConcludeTest) {
  if (state.mode.scope == Scope::unity) end_test_if_open();
  return call(original, self, argument, extra);
}

// cmocka. A case is measured with its own set-up and tear-down, but without its group's.

namespace {

CmockaTest cmocka_case;
bool cmocka_case_returned = false;

int set_up_cmocka_case(void** fixture) {
  begin_test();
  return cmocka_case.set_up(fixture);
}

void run_cmocka_case(void** fixture) {
  if (cmocka_case.set_up == nullptr) begin_test();
  cmocka_case.function(fixture);
  cmocka_case_returned = true;
  if (cmocka_case.tear_down == nullptr) close_region();
}

int tear_down_cmocka_case(void** fixture) {
  const int result = cmocka_case.tear_down(fixture);
  close_region();
  return result;
}

// Fixtures are not added where there are none, since they change how cmocka looks for leaks.
CmockaTest with_measurement(const CmockaTest& test) {
  cmocka_case = test;
  return {test.name, run_cmocka_case, test.set_up != nullptr ? set_up_cmocka_case : nullptr,
          test.tear_down != nullptr ? tear_down_cmocka_case : nullptr, test.initial_state};
}

}  // namespace

GRINDGATE_EXPORT int I_WRAP_SONAME_FNNAME_ZU(Za, _cmocka_run_group_tests)(
    const char* group, const CmockaTest* tests, std::size_t count, void* set_up, void* tear_down) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  int failures = 0;
  if (!chooses_cases(Scope::cmocka)) {
    CALL_FN_W_5W(failures, original, group, tests, count, set_up, tear_down);
    return failures;
  }
  auto* chosen =
      static_cast<CmockaTest*>(mmap(nullptr, (count + 1) * sizeof(CmockaTest),
                                    PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::size_t size = 0;
  bool has_measured_case = false;
  for (const CmockaTest& test : std::span(tests, count)) {
    const Answer answer = test.is_case() ? ask_about(test.name) : Answer::pass_over;
    if (answer == Answer::pass_over) continue;
    chosen[size++] = is_measured(answer) ? with_measurement(test) : test;
    has_measured_case |= is_measured(answer);
  }
  // A group without cases still runs its fixtures, which belong to the figure of the set-up.
  if (size == 0 && !state.mode.skips_tests) return 0;
  is_inside_case = true;
  CALL_FN_W_5W(failures, original, group, chosen, size, set_up, tear_down);
  is_inside_case = false;
  if (!has_measured_case) return failures;
  close_region();
  // A case that neither returned nor failed has called skip(), or the program has filtered it out.
  if (failures != 0 || !cmocka_case_returned)
    send_event(failures != 0 ? Event::failure : Event::skip);
  send_event(Event::finished);
  exit_if_forked_child(0);
  return failures;
}

// Check. The probe asks as each case is added, so a forked child goes on to run the suites with
// only its own case in them. Check usually forks once more for that case.

namespace {

CheckTest check_case;
void (*check_function)(int) = nullptr;

void run_check_case(int index) {
  is_inside_case = true;
  begin_test();
  check_function(index);
  end_test();
  is_inside_case = false;
}

}  // namespace

GRINDGATE_EXPORT void I_WRAP_SONAME_FNNAME_ZU(Za, _tcase_add_test)(const CheckGroup* group,
                                                                   const CheckTest* test,
                                                                   long signal, long exit_value,
                                                                   long start, long end) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  const auto add = [&](const CheckTest* added, long from, long to) {
    [[maybe_unused]] long result = 0;
    CALL_FN_W_6W(result, original, group, added, signal, exit_value, from, to);
  };
  if (!chooses_cases(Scope::check)) return add(test, start, end);
  if (group == nullptr || test == nullptr) return;
  const int first = static_cast<int>(start);
  const int last = static_cast<int>(end);
  for (int index = first; index < last; ++index) {
    const Answer answer = ask_about(check_case_name(*group, *test, index, first, last).c_str());
    if (is_measured(answer)) {
      check_case = {test->name, run_check_case, test->file, test->line};
      check_function = test->function;
    }
    if (answer != Answer::pass_over)
      add(is_measured(answer) ? &check_case : test, index, index + 1);
  }
}

// Each assertion that holds writes the name of its source file to a temporary file.
GRINDGATE_HOOK(check_mark, ZumarkZupoint) {
  return call_unmeasured(Scope::check, original, self, argument, extra);
}

}  // namespace grindgate::probe
