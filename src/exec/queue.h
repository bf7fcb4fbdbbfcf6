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

#include "exec/collect.h"
#include "exec/measure.h"

namespace grindgate {

// How a test is kept from the others, fastest first. `alone` also keeps every other run waiting: it
// is how a failure is confirmed.
enum class Level { at_test, before_main, process, alone };

// One test under one tool.
struct Job {
  const PlannedTest* test = nullptr;
  std::size_t test_index = 0;
  Tool tool = Tool::callgrind;
  int convention = 0;

  // Of its last run.
  Level level = Level::process;
  CaseReport report{Outcome::refused};
  std::string output;
  Figures figures;
  double seconds = 0;
  bool done = false;
};

// The jobs of one program under one tool.
struct JobGroup {
  const Program* program = nullptr;
  Tool tool = Tool::callgrind;
  bool by_answers = false;
  std::map<Level, std::list<Job*>> waiting;
  double start_up = 0;  // seconds, as last seen
  double busy = 0;      // seconds in the jobs that have run
  int runs = 0;
  int failures_confirmed = 0;
  bool failure_refuted = false;
};

// A reason to start Valgrind. Above `before_main` it is for one job.
struct Assignment {
  JobGroup* lane = nullptr;
  Level level = Level::process;
  bool by_answers = false;
  Job* job = nullptr;
};

// Hands out the work. Safe for several threads.
class Queue {
 public:
  using Filter = std::function<bool(const Job&)>;

  Queue(const std::vector<PlannedTest>& tests, int workers, ProgressHandler on_progress);

  // Waits for work that is worth a start of Valgrind. Nothing once all is done, or after stop().
  std::optional<Assignment> begin_session();
  void end_session(const Assignment& assignment);
  void stop();

  bool has(const Assignment& assignment, const Filter& filter);
  // Takes the first waiting job that the filter accepts; null if there is none.
  Job* claim(const Assignment& assignment, const Filter& filter);
  std::vector<Job*> claim_all(const Assignment& assignment, const Filter& filter);
  void note_start_up(const Assignment& assignment, double seconds);
  void note_run(const Assignment& assignment, const Job& job);
  // Has the jobs run anew. `reason`, unless empty, tells the user why that is slower.
  void put_back(const Assignment& assignment, const std::vector<Job*>& jobs, Level level,
                const std::string& reason);
  void give_up_answers(const Assignment& assignment);
  // Takes the job's last run as final, unless it is a failure that needs confirming.
  void finish(const Assignment& assignment, Job& job);

  const std::deque<Job>& jobs() const { return jobs_; }
  const std::set<std::string>& notices() const { return notices_; }

 private:
  std::optional<Assignment> choose();
  bool may_start(const JobGroup& lane, Level level) const;
  void complete(Job& job);
  void report_progress();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::deque<JobGroup> lanes_;
  std::vector<Assignment> active_;
  std::map<const Job*, Stopwatch> running_;
  std::set<const Job*> have_run_;
  std::set<std::string> notices_;
  int workers_;
  ProgressHandler on_progress_;
  Stopwatch watch_;
  double weight_ = 0;
  double weight_done_ = 0;
  std::size_t tests_ = 0;
  bool stopped_ = false;
};

}  // namespace grindgate
