#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backend/run.h"
#include "exec/measure.h"
#include "os/process.h"

namespace grindgate {

// How a test is isolated from the others, fastest first.
enum class RunMode {
  fork_at_test,      // forked from a process that has run the framework's start-up and set-up
  fork_before_main,  // forked from a process that has only been loaded
  own_process,       // in a Valgrind of its own
  alone,             // the same, while nothing else runs; this is how a failure is confirmed
};

// Whether one session, a fork server, runs many jobs in this mode.
inline bool is_forked(RunMode mode) { return mode <= RunMode::fork_before_main; }

inline bool is_failure(Outcome outcome) {
  return outcome != Outcome::measured && outcome != Outcome::skipped;
}

// One test under one tool.
struct Job {
  const PlannedTest* test = nullptr;
  std::size_t test_index = 0;
  Tool tool = Tool::callgrind;
  MarkerConvention markers = MarkerConvention::both_kinds;  // the one to try next
  bool selects_no_case = false;                             // as in SessionPlan
  bool needs_other_cases = false;                           // as in SessionPlan

  // These describe its latest run.
  RunMode mode = RunMode::own_process;
  CaseReport report{Outcome::refused};
  std::string output;
  bool valgrind_crashed = false;
  Figures figures;
  double seconds = 0;
  bool done = false;  // that run is final
};

// The jobs of one program under one tool.
struct JobGroup {
  const Program* program = nullptr;
  Tool tool = Tool::callgrind;
  bool probe_selects_case = false;  // as in SessionPlan; switched off once it has failed to work
  bool needs_many_threads = false;  // more than SessionPlan::few_threads
  JobGroup* setup = nullptr;        // the program's set-up, while a fork server may measure it too
  std::map<RunMode, std::list<Job*>> waiting;
  std::map<RunMode, std::list<Job*>> held;  // they wait again after Queue::release()
  double start_up_seconds = 0;              // of the latest fork server, up to its first test
  double run_seconds = 0;                   // the sum over `runs`
  int runs = 0;
  int failures_confirmed = 0;    // jobs that failed again when they ran alone
  bool failure_refuted = false;  // some job passed when it ran alone
};

// The work for one session.
struct Assignment {
  JobGroup* group = nullptr;
  RunMode mode = RunMode::own_process;
  bool probe_selects_case = false;
  Job* job = nullptr;            // null for a fork server, which claims its jobs one at a time
  Recorder* recorder = nullptr;  // if set, it is told when each claimed job begins and ends
  bool has_few_threads = false;  // as in SessionPlan
};

inline bool any_job(const Job&) { return true; }

// Decides which sessions run when, and holds the jobs and their results. Several threads may use it
// at once.
class Queue {
 public:
  using Filter = std::function<bool(const Job&)>;

  Queue(const std::vector<PlannedTest>& tests, int workers, ProgressHandler on_progress);

  // The most urgent work that may start now and is worth a new session, if there is any. The caller
  // must pass it to end_session() afterwards.
  std::optional<Assignment> try_begin_session();
  // The same, but waits for such work. Returns nothing once all is done, or after stop().
  std::optional<Assignment> begin_session();
  void end_session(const Assignment& assignment);
  // Drops all waiting jobs.
  void stop();

  // Holds back the waiting jobs of all other tests, so that the sessions soon end. Unless
  // `at_any_cost` is set, it does so only if they are worth starting the programs again for.
  void hold_all_but(const std::set<std::size_t>& tests, bool at_any_cost);
  // Does the same for the test of the next job that `is_suspect` accepts after a run.
  void hold_at_suspect(Filter is_suspect, bool at_any_cost);
  bool holds_jobs();
  // No session may be running, since it may have passed over the held jobs.
  void release();

  // These three look at the jobs that wait in the assignment's group and mode.
  bool has(const Assignment& assignment, const Filter& filter);
  // Takes the first job that the filter accepts, in order to run it. Null if there is none.
  Job* claim(const Assignment& assignment, const Filter& filter);
  std::vector<Job*> claim_all(const Assignment& assignment, const Filter& filter);

  // Takes the job of the set-up of a fork server's program, if that is still waiting and
  // needs no other options of Valgrind. Only the first server to ask can get it.
  std::optional<Assignment> claim_setup(const Assignment& server);

  void note_start_up(const Assignment& assignment, double seconds);
  void note_run(const Assignment& assignment, const Job& job);
  // Makes the jobs wait for another run in `mode`. Unless `reason` is empty, a notice tells the
  // user about the slower mode.
  void put_back(const Assignment& assignment, const std::vector<Job*>& jobs, RunMode mode,
                const std::string& reason);
  // From now on, the group's sessions name the case in the program's arguments.
  void select_by_arguments(const Assignment& assignment);
  // From now on, the group's sessions have room for as many threads as its target allows, and
  // those that have less can claim no more jobs.
  void allow_many_threads(const Assignment& assignment);
  // Whether that has happened to this session.
  bool needs_new_server(const Assignment& assignment);
  // Takes the job's latest run as final, unless it is a failure that needs confirming.
  void finish(const Assignment& assignment, Job& job);

  const std::deque<Job>& jobs() const { return jobs_; }
  const std::set<std::string>& notices() const { return notices_; }

 private:
  std::optional<Assignment> take_assignment();
  std::optional<Assignment> choose();
  bool may_start(const JobGroup& group, RunMode mode) const;
  std::size_t servers_of(const JobGroup& group, RunMode mode) const;
  bool another_server_pays(const JobGroup& group, std::size_t waiting, std::size_t servers) const;
  void hold(const std::set<std::size_t>& except, bool at_any_cost);
  void complete(Job& job);
  void report_progress();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::deque<JobGroup> groups_;
  std::vector<Assignment> active_;
  std::map<const Job*, Stopwatch> running_;
  std::set<const Job*> have_run_;
  std::set<std::string> notices_;
  Filter is_suspect_;
  bool suspects_at_any_cost_ = false;
  int workers_;
  ProgressHandler on_progress_;
  Stopwatch watch_;
  double weight_ = 0;
  double weight_done_ = 0;
  std::size_t tests_ = 0;
  bool stopped_ = false;
};

}  // namespace grindgate
