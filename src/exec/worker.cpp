#include "exec/worker.h"

#include <csignal>

#include "exec/outcome.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

using protocol::Answer;
using protocol::Hazard;
using protocol::Point;

constexpr double seconds_to_die = 2;
constexpr std::size_t kept_output = 8 << 10;

bool any_job(const Job&) { return true; }

std::string hazard_text(Hazard hazard, std::string_view when) {
  return fmt::format("{} {}, which a fork would lose",
                     hazard == Hazard::thread  ? "a thread is running"
                     : hazard == Hazard::timer ? "a timer is running"
                                               : "a child process exists",
                     when);
}

class Worker {
 public:
  Worker(const Installation& installation, Queue& queue, const Assignment& assignment,
         const Reader& read)
      : queue_(queue),
        assignment_(assignment),
        read_(read),
        job_(assignment.job),
        session_(
            installation, *assignment.lane->program,
            {assignment.lane->tool, assignment.by_answers, job_ != nullptr ? job_->convention : 0},
            job_ != nullptr ? *job_->test->test_case : Case{}) {}

  void run() {
    const double timeout = session_.program.target.timeout;
    for (;;) {
      auto message = session_.next(timeout - clock_.seconds());
      const bool timed_out = !message && !session_.exit_status();
      if (timed_out) message = stop_hung_processes();
      if (!message)
        return end_session(timed_out ? ExitStatus{.timed_out = true} : *session_.exit_status());
      if (message->event == protocol::Event::ask) {
        session_.answer(answer_to(*message));
      } else if (!forks_.empty()) {
        const auto status = static_cast<int>(whole_number(message->text).value_or(SIGKILL));
        end_fork(timed_out ? ExitStatus{.timed_out = true} : ExitStatus::from_wait_status(status));
      }
    }
  }

 private:
  struct Fork {
    pid_t server;
    Point point;
  };

  // SIGXCPU makes Valgrind write a backtrace, and unlike SIGTERM few programs handle it.
  std::optional<Message> stop_hung_processes() {
    std::set<pid_t> servers;
    for (const Fork& fork : forks_) servers.insert(fork.server);
    for (const int signal : {SIGXCPU, SIGKILL}) {
      session_.signal_all(signal, servers);
      auto message = session_.next(seconds_to_die);
      if (message && message->event == protocol::Event::done) return message;
      if (session_.exit_status()) break;
    }
    return std::nullopt;
  }

  Answer answer_to(const Message& question) {
    const auto point = static_cast<Point>(question.text.at(0));
    const auto hazard = static_cast<Hazard>(question.text.at(1));
    const std::string name = question.text.substr(2);
    if (point == Point::test || point == Point::cases) asked_for_test_ = true;
    if (job_ != nullptr) {
      const Case& wanted = *job_->test->test_case;
      const bool is_wanted = point == Point::main || point == Point::cases ||
                             name == (point == Point::suite ? wanted.suite : wanted.name);
      return is_wanted && session_.trace.started == 0 ? Answer::run_here : Answer::pass_over;
    }
    if (!std::exchange(has_started_, true)) queue_.note_start_up(assignment_, clock_.seconds());
    set_up_failed_ |= session_.trace.failed && forks_.empty();
    suite_failed_ |= std::exchange(session_.trace.failed, false);
    clock_ = {};
    const Answer answer = point == Point::main    ? before_main(hazard)
                          : point == Point::cases ? before_cases(hazard)
                          : point == Point::suite ? before_suite(hazard, name)
                                                  : before_test(hazard, name);
    if (answer == Answer::run_forked) forks_.push_back({question.pid, point});
    if (job_ != nullptr) session_.begin_test();
    return answer;
  }

  Answer before_main(Hazard hazard) {
    if (hazard != Hazard::none) {
      demote(any_job, Level::process, hazard_text(hazard, "before main"));
      return Answer::pass_over;
    }
    return assignment_.level == Level::at_test ? Answer::run_here : fork_for_any_job();
  }

  Answer fork_for_any_job() {
    job_ = queue_.claim(assignment_, any_job);
    if (job_ == nullptr) return Answer::pass_over;
    session_.set_case(*job_->test->test_case);
    return Answer::run_forked;
  }

  Answer before_cases(Hazard hazard) {
    if (hazard != Hazard::none)
      demote(any_job, Level::before_main, hazard_text(hazard, "after the start-up"));
    return fork_for_any_job();
  }

  Answer before_suite(Hazard hazard, const std::string& name) {
    suite_ = name;
    if (hazard != Hazard::none)
      demote(any_job, Level::before_main, hazard_text(hazard, "after the global set-up"));
    if (!queue_.has(assignment_, in_suite())) return Answer::pass_over;
    suite_start_ = unconfirmed_.size();
    suite_failed_ = false;
    session_.output.clear();
    return Answer::run_forked;
  }

  Answer before_test(Hazard hazard, const std::string& name) {
    if (hazard != Hazard::none)
      demote(in_suite(), Level::before_main, hazard_text(hazard, "after the set-up of " + suite_));
    job_ = queue_.claim(assignment_,
                        [&](const Job& job) { return job.test->test_case->name == name; });
    return job_ != nullptr ? Answer::run_forked : Answer::pass_over;
  }

  Queue::Filter in_suite() const {
    return [this](const Job& job) { return job.test->test_case->suite == suite_; };
  }

  void demote(const Queue::Filter& filter, Level level, const std::string& reason) {
    queue_.put_back(assignment_, queue_.claim_all(assignment_, filter), level, reason);
  }

  void end_fork(const ExitStatus& status) {
    const Point point = forks_.back().point;
    forks_.pop_back();
    if (point == Point::suite) {
      end_scope(status, suite_failed_, suite_start_, in_suite(),
                "the set-up or tear-down of " + suite_);
    } else {
      end_job(status);
    }
    session_.trace.failed = false;
    clock_ = {};
  }

  void record(Job& job, const ExitStatus& status) {
    job.level = assignment_.level;
    job.report = outcome_of(session_, *job.test->test_case, status);
    BoundedText output(kept_output);
    output.append(session_.output.text());
    job.output = output.text();
  }

  void end_job(const ExitStatus& status) {
    Job& job = *std::exchange(job_, nullptr);
    has_run_job_ = true;
    record(job, status);
    try {
      if (job.report.outcome == Outcome::measured) read_(session_, job);
    } catch (const std::exception& error) {
      job.report = {Outcome::refused, error.what()};
    }
    const bool never_started = session_.trace.images.empty();
    const bool began = session_.trace.started > 0;
    session_.end_test();
    job.seconds = clock_.seconds();
    queue_.note_run(assignment_, job);
    if (job.report.outcome == Outcome::measured) {
      job.output = {};
      const auto ir = job.figures.counters.find(Counter::Ir);
      if (ir != job.figures.counters.end() && ir->second == 0) {
        if (session_.program.target.region.kind == RegionKind::markers &&
            job.convention + 1 < marker_conventions) {
          ++job.convention;
          return queue_.put_back(assignment_, {&job}, assignment_.level, "");
        }
        job.report = {
            Outcome::refused,
            "the region is never entered; check that the test reaches it, that any markers are "
            "START and STOP or TOGGLE, and that the build has no -DNVALGRIND"};
      } else if (assignment_.level == Level::at_test) {
        return unconfirmed_.push_back(&job);
      }
    }
    // The probe may not have found the placeholder, or main had the framework act on it earlier.
    if (session_.selects_late() && !began && !status.timed_out &&
        job.report.outcome != Outcome::skipped) {
      queue_.give_up_answers(assignment_);
      return queue_.put_back(assignment_, {&job}, std::max(assignment_.level, Level::before_main),
                             "");
    }
    // What keeps Valgrind from starting the program does so for every test.
    if (never_started) fail_with(job.report, job.output, queue_.claim_all(assignment_, any_job));
    queue_.finish(assignment_, job);
  }

  void fail_with(const CaseReport& report, const std::string& output,
                 const std::vector<Job*>& jobs) {
    for (Job* job : jobs) {
      job->level = assignment_.level;
      job->report = report;
      job->output = output;
      queue_.finish(assignment_, *job);
    }
  }

  // A test that was forked stands only if the tear-down around it passes too. Those that the scope
  // never came to are run another way, which shows why.
  void end_scope(const ExitStatus& status, bool failed, std::size_t first,
                 const Queue::Filter& filter, const std::string& what) {
    std::vector<Job*> jobs = queue_.claim_all(assignment_, filter);
    if (failed || session_.trace.failed || !status.succeeded()) {
      jobs.insert(jobs.end(), unconfirmed_.begin() + static_cast<std::ptrdiff_t>(first),
                  unconfirmed_.end());
      unconfirmed_.resize(first);
    }
    if (!status.timed_out || jobs.empty()) {
      const Level slower =
          assignment_.level == Level::at_test ? Level::before_main : Level::process;
      return queue_.put_back(assignment_, jobs, slower,
                             what + " failed, skipped or could not be followed");
    }
    record(*jobs[0], status);
    fail_with(CaseReport(jobs[0]->report), std::string(jobs[0]->output), jobs);
  }

  void end_session(const ExitStatus& status) {
    const bool in_job = job_ != nullptr;
    if (in_job) end_job(status);
    if (assignment_.level > Level::before_main) return;
    // A server that died under one test may well serve the next.
    if (in_job || (assignment_.level == Level::before_main && has_run_job_))
      return queue_.put_back(assignment_, unconfirmed_, Level::before_main, "");
    // The compiler may have inlined the functions at which the probe asks.
    const bool ran_unasked =
        assignment_.level == Level::at_test && has_started_ && !asked_for_test_ &&
        (session_.selects_late() || contains(session_.output.text(), "[ RUN      ]"));
    if (ran_unasked) queue_.give_up_answers(assignment_);
    end_scope(status, set_up_failed_, 0, any_job,
              "the start-up, or the global set-up or tear-down,");
    for (Job* job : unconfirmed_) queue_.finish(assignment_, *job);
  }

  Queue& queue_;
  const Assignment& assignment_;
  const Reader& read_;
  Job* job_;
  Session session_;
  Stopwatch clock_;  // of the current test, set-up or tear-down
  std::vector<Fork> forks_;
  std::vector<Job*> unconfirmed_;
  std::string suite_;
  std::size_t suite_start_ = 0;  // in unconfirmed_
  bool suite_failed_ = false;
  bool set_up_failed_ = false;
  bool has_started_ = false;
  bool has_run_job_ = false;
  bool asked_for_test_ = false;
};

}  // namespace

void serve(const Installation& installation, Queue& queue, const Assignment& assignment,
           const Reader& read) {
  Worker(installation, queue, assignment, read).run();
}

}  // namespace grindgate
