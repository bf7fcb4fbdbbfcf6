// Measures the functions that the config names as cases. For such a program the runner makes a copy
// of the probe, in which arch/wrapper.h's function has a Valgrind wrapper's name for each of them.

#include <link.h>

#include "probe/arch/wrapper.h"
#include "probe/frameworks/hooks.h"

namespace grindgate::probe {
namespace {

using protocol::Answer;

// The wrapper's frame for the case that is running. A function that is called below it is part of
// that case. A flag would not do, because a case may be left through longjmp or an exception.
const char* case_frame = nullptr;
Answer case_answer = Answer::pass_over;
constexpr unsigned long most_closed_calls = 100;
unsigned long calls = 0;

std::uintptr_t load_bias_of_program() {
  std::uintptr_t bias = 0;
  const auto take_first = [](dl_phdr_info* object, std::size_t, void* result) {
    *static_cast<std::uintptr_t*>(result) = object->dlpi_addr;
    return 1;
  };
  dl_iterate_phdr(take_first, &bias);
  return bias;
}

}  // namespace

extern "C" unsigned long grindgate_enter_case(const char* frame) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  if (!state.active || (case_frame != nullptr && frame < case_frame)) return original.nraddr;
  case_frame = frame;
  case_answer = Answer::pass_over;
  if (state.mode.skips_tests) suspend_region();
  if (state.mode.scope != Scope::functions) return original.nraddr;
  case_answer = serve(protocol::Point::test,
                      ShortText().number(original.nraddr - load_bias_of_program()).c_str());
  if (case_answer == Answer::run_here) resume_region();
  if (case_answer == Answer::run_here || case_answer == Answer::run_forked) begin_test();
  return original.nraddr;
}

extern "C" void grindgate_leave_case(const char* frame) {
  if (frame != case_frame) return;
  case_frame = nullptr;
  if (state.mode.skips_tests) resume_region();
  if (case_answer == Answer::run_forked) {
    end_test();
    exit_if_forked_child(0);
  } else if (case_answer == Answer::run_here) {
    // The program may call the function again, and all the calls add up. Only closing the region
    // stops the count for other threads too, but each time it writes a profile.
    (++calls <= most_closed_calls ? close_region : suspend_region)();
    send_event(Event::finished);
  }
}

}  // namespace grindgate::probe
