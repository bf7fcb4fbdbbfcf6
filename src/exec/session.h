#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "discover/program.h"
#include "discover/sandbox.h"
#include "exec/installation.h"
#include "exec/trace.h"
#include "os/child.h"

namespace grindgate {

// The ways in which a program's markers may be meant, tried in turn until one counts something.
inline constexpr int marker_conventions = 3;
inline constexpr int starts_and_stops_alone = 1;

struct SessionPlan {
  Tool tool = Tool::callgrind;
  bool by_answers = false;  // the probe picks the case, not the arguments
  int convention = 0;
};

// One start of Valgrind on a program, and the talk with its probe.
class Session {
 public:
  // `wanted` is the case to run, unless the probe is to ask.
  Session(const Installation& installation, const Program& measured, const SessionPlan& how,
          const Case& wanted);

  // Whether the probe asks before main, so that the program can be forked there.
  static bool asks_before_main(const Program& program);

  // The two ways in which the probe picks a case: GoogleTest's, and that of the other frameworks.
  bool asks_at_tests() const { return plan.by_answers && program.framework == &gtest(); }
  bool selects_late() const { return plan.by_answers && program.framework != &gtest(); }

  // The next question or `done`, after recording all that came before it. Nothing once the time is
  // up or all processes are gone.
  std::optional<Message> next(double seconds);
  void answer(protocol::Answer answer);
  // For the next go-ahead, before main or after the framework has read its arguments.
  void set_case(const Case& wanted);

  const std::optional<ExitStatus>& exit_status() const { return child_->exit_status(); }
  void signal_all(int signal, const std::set<pid_t>& except) const {
    child_->signal_all(signal, except);
  }

  void begin_test();
  // Removes the files of the test's processes.
  void end_test();
  // Valgrind's messages from each process of the test, and of the servers above it.
  std::vector<std::string> logs() const;

  const Program& program;
  const SessionPlan plan;
  Sandbox sandbox;
  Trace trace;
  BoundedText output;

 private:
  Arguments arguments_for(const Case& wanted) const;
  void write_for_probe(const char* name, const std::string& bytes) const;
  Command command_for(const Installation& installation, const Case& wanted) const;

  Descriptor events_;
  Descriptor answers_;
  std::string unread_;
  std::optional<Child> child_;
};

}  // namespace grindgate
