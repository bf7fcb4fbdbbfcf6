#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "exec/queue.h"
#include "exec/session.h"
#include "protocol/message.h"

namespace grindgate {

// Decides what one session runs, and what becomes of each result. It runs as many jobs of its
// assignment as it can, and gives back those that need a slower mode. It never waits or touches a
// process: serve() feeds it what the probe says.
//
//   starting -> serving <-> in_suite <-> in_test
//               serving <--------------> in_test
//   starting <------------------------> in_test (the program's set-up)
//
// A session for a single job is `in_test` from the start. Any state can go to `ended`.
class Worker {
 public:
  enum class State {
    starting,  // Valgrind is starting the program, and the probe has not asked anything yet
    serving,   // the program's first process runs its set-up or tear-down, or waits to fork
    in_suite,  // a child that was forked for one suite does the same
    in_test,   // a job is running
    ended,
  };

  // `session` has just been started with plan_for(assignment).
  Worker(Queue& queue, const Assignment& assignment, Session& session);

  protocol::Answer on_question(const protocol::Question& question);
  // The latest child that an answer forked has ended.
  void on_fork_exit(const ExitStatus& status);
  // All of the session's processes have ended, or have been given up.
  void on_session_exit(const ExitStatus& status);

  // Whether a process has filled a fork server's small table of threads, which ends that process.
  // If so, the server is left to end, and a new one with a large table takes over its jobs.
  bool ran_out_of_threads();

  State state() const { return state_; }
  // How long the current test, set-up or tear-down has been running.
  double seconds_in_step() const { return step_clock_.seconds(); }
  // The processes that are waiting for a child, and can go on if that child has to be killed.
  std::set<pid_t> waiting_servers() const;

 private:
  // A set-up and a tear-down that several forked tests share: the program's, or a suite's.
  struct Scope {
    BoundedText output;                // of the set-up so far, with that of the scopes around it
    std::optional<std::string> suite;  // absent for the global scope
    pid_t server = 0;                  // the process that forked the suite
    bool failed = false;               // the framework recorded a failure outside any test
    std::vector<Job*> unconfirmed;     // jobs that passed, and count if the tear-down passes too
  };

  protocol::Answer answer_in_test(const protocol::Question& question) const;
  protocol::Answer before_start(const protocol::Question& question);
  protocol::Answer before_main(const protocol::Question& question);
  protocol::Answer before_cases(const protocol::Question& question);
  protocol::Answer before_suite(const protocol::Question& question);
  protocol::Answer before_test(const protocol::Question& question);
  protocol::Answer before_harness_case(const protocol::Question& question);
  const Case* case_asked_about(const protocol::Question& question) const;
  protocol::Answer answer_for_other_case() const;
  protocol::Answer fork_for_any_job(pid_t server);
  protocol::Answer fork_for(Job* job, pid_t server);
  void fall_back_if_unsafe(const protocol::Question& question, const Queue::Filter& filter,
                           RunMode mode, const std::string& when);

  void switch_to(const Assignment& assignment);
  void end_forked_setup(const ExitStatus& status);
  void keep_scope_output();
  // Returns the warnings about the run.
  std::vector<std::string> record_outcome(Job& job, const ExitStatus& status);
  void end_test(const ExitStatus& status);
  bool retry_with_other_markers(Job& job);
  bool retry_with_other_cases(Job& job);
  void fail_like(const Job& failed, const std::vector<Job*>& jobs);
  bool tear_down_output_matters(const Job& job) const;
  std::vector<Job*> end_scope(const ExitStatus& status);
  void end_suite(const ExitStatus& status);
  void end_fork_server(const ExitStatus& status);
  Queue::Filter in_current_scope() const;
  void resume_current_scope();

  Queue& queue_;
  Assignment assignment_;
  std::optional<Assignment> assignment_of_tests_;  // set while assignment_ is a forked set-up
  Session& session_;
  State state_;
  Stopwatch session_clock_;
  double seconds_of_setup_ = 0;
  Stopwatch step_clock_;
  std::vector<Scope> scopes_;         // the global one, and then that of a running suite
  Job* job_;                          // set in State::in_test
  std::optional<pid_t> test_server_;  // the process that forked job_, if one did
  int jobs_run_ = 0;
  std::map<std::string_view, const Case*> harness_cases_;  // by what the probe calls them
  std::set<const Case*> cases_passed_;                     // those that this session has gone past
  bool probe_reached_a_test_ = false;
  bool output_showed_a_test_ = false;  // in the output of a scope, where none should run
};

// How the session for an assignment is to be started.
SessionPlan plan_for(const Assignment& assignment);

}  // namespace grindgate
