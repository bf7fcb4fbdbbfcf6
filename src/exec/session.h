#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "backend/run.h"
#include "discover/program.h"
#include "exec/trace.h"
#include "os/child.h"

namespace grindgate {

// How a program is to be run under Valgrind.
struct SessionPlan {
  const Program* program = nullptr;
  Tool tool = Tool::callgrind;
  // Whether the probe selects the case after the framework has started up. Otherwise the program's
  // arguments name it.
  bool probe_selects_case = false;
  MarkerConvention markers = MarkerConvention::both_kinds;
  bool selects_no_case = false;  // for a set-up, if the probe cannot skip the framework's tests
  // The case has failed when the program's other cases were skipped.
  bool needs_other_cases = false;
  // Valgrind clears its whole table of threads in each fork, at the cost of a page for each thread.
  // So a fork server has a small table, until that turns out to be too small.
  bool has_few_threads = false;
  static constexpr int few_threads = 32;

  bool measures_setup() const { return program->target.region.kind == RegionKind::setup; }
  // The probe asks before each suite and test, and reports the test's failures itself.
  bool selects_by_name() const { return selects(CaseSelection::by_name_in_probe); }
  // The arguments name a placeholder, which the probe overwrites with the case's selector.
  bool selects_by_placeholder() const { return selects(CaseSelection::by_placeholder); }
  // The probe asks before each case, since no argument can name one.
  bool selects_only_in_probe() const {
    return program->selects_only_in_probe() && !measures_setup();
  }
  // The cases that are not measured still run. A function cannot be skipped, because nobody knows
  // what it should return.
  bool runs_other_cases() const { return needs_other_cases || has_function_cases(); }
  bool has_function_cases() const { return program->framework == &function_cases(); }

 private:
  bool selects(CaseSelection selection) const {
    return probe_selects_case && program->framework->selection == selection;
  }
};

// Whether the probe stops before main, so that the program can be forked there.
inline bool can_fork_before_main(const Program& program) {
  const RegionKind region = program.target.region.kind;
  return !program.is_wrapper && (region == RegionKind::test ||
                                 (region == RegionKind::process && !program.target.inputs.empty()));
}

// One run of Valgrind on a program, as far as a Worker needs to know it. ValgrindSession is the
// real one, and the unit tests have one without a process.
class Session {
 public:
  Session(const SessionPlan& how, std::size_t output_limit)
      : plan(how), trace(how.program->target.working_directory), output(output_limit) {}
  virtual ~Session() = default;

  // Sets the case that the program runs when the probe is next told to go ahead.
  virtual void select_case(const Case& wanted) = 0;
  // Called before a test is forked, and after the test's results have been read. In between, the
  // test may leave files that the next test must not find.
  virtual void begin_test() = 0;
  virtual void end_test() = 0;
  // Called once a suite's processes have ended, and their logs have been read.
  virtual void end_suite() = 0;

  // Valgrind's messages from each process of the test, and from the fork servers above it.
  virtual std::vector<std::string> logs() const = 0;
  // The framework's own report on the test; empty if it wrote none.
  virtual std::string take_report() = 0;
  // Returns the figures of the test, which has passed, and keeps its profiles under `test_index`.
  // Throws if the figures cannot be trusted.
  virtual Figures collect_figures(std::size_t test_index) = 0;

  SessionPlan plan;  // that of the set-up while a fork of the server measures it
  Trace trace;
  BoundedText output;  // what the program has printed
};

}  // namespace grindgate
