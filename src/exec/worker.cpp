// The Worker's answers to the probe. worker_results.cpp has what it does when a process ends.

#include "exec/worker.h"

#include <fmt/format.h>

#include <utility>

#include "util/text.h"

namespace grindgate {
namespace {

using protocol::Answer;
using protocol::Hazard;
using protocol::Point;
using protocol::Question;

Queue::Filter jobs_of_suite(const std::string& suite) {
  return [suite](const Job& job) { return job.test->test_case->suite == suite; };
}

std::string_view hazard_text(Hazard hazard) {
  if (hazard == Hazard::thread) return "a thread is running";
  return hazard == Hazard::timer ? "a timer is running" : "a child process exists";
}

}  // namespace

SessionPlan plan_for(const Assignment& assignment) {
  SessionPlan plan{assignment.group->program, assignment.group->tool,
                   assignment.probe_selects_case};
  plan.has_few_threads = assignment.has_few_threads;
  if (assignment.job != nullptr) {
    plan.markers = assignment.job->markers;
    plan.selects_no_case = assignment.job->selects_no_case;
    plan.needs_other_cases = assignment.job->needs_other_cases;
  }
  return plan;
}

Worker::Worker(Queue& queue, const Assignment& assignment, Session& session)
    : queue_(queue),
      assignment_(assignment),
      session_(session),
      state_(assignment.job != nullptr ? State::in_test : State::starting),
      scopes_{Scope{session.output}},
      job_(assignment.job) {
  if (!session.plan.selects_only_in_probe()) return;
  for (const Case& test : session.plan.program->cases) {
    for (const std::string_view line : split(test.selector, '\n')) harness_cases_[line] = &test;
  }
}

std::set<pid_t> Worker::waiting_servers() const {
  std::set<pid_t> servers;
  for (const Scope& scope : scopes_) {
    if (scope.suite) servers.insert(scope.server);
  }
  if (test_server_) servers.insert(*test_server_);
  return servers;
}

Answer Worker::on_question(const Question& question) {
  if (question.point == Point::start) return before_start(question);
  probe_reached_a_test_ |= question.point == Point::test || question.point == Point::cases;
  if (state_ == State::in_test) return answer_in_test(question);
  if (state_ == State::starting) state_ = State::serving;
  scopes_.back().failed |= std::exchange(session_.trace.events.failed, false);
  step_clock_ = {};
  switch (question.point) {
    case Point::start: break;
    case Point::main: return before_main(question);
    case Point::cases: return before_cases(question);
    case Point::suite: return before_suite(question);
    case Point::test: return before_test(question);
  }
  return Answer::pass_over;
}

// A process that was started for one job goes straight to that test, and runs no other.
Answer Worker::answer_in_test(const Question& question) const {
  const Case& wanted = *job_->test->test_case;
  if (question.point == Point::test && session_.plan.selects_only_in_probe())
    return case_asked_about(question) == &wanted ? Answer::run_here : answer_for_other_case();
  const bool leads_to_test =
      question.point == Point::main || question.point == Point::cases ||
      question.name == (question.point == Point::suite ? wanted.suite : wanted.name);
  return leads_to_test && session_.trace.events.started == 0 ? Answer::run_here : Answer::pass_over;
}

// A fork here saves the set-up a start of Valgrind, which reads all the debug information.
Answer Worker::before_start(const Question& question) {
  const auto setup = is_forked(assignment_.mode) ? queue_.claim_setup(assignment_) : std::nullopt;
  if (!setup) return Answer::run_here;
  step_clock_ = {};
  assignment_of_tests_ = assignment_;
  switch_to(*setup);
  return fork_for(setup->job, question.pid);
}

void Worker::switch_to(const Assignment& assignment) {
  assignment_ = assignment;
  session_.plan = plan_for(assignment);
  session_.select_case({});
}

Answer Worker::before_main(const Question& question) {
  fall_back_if_unsafe(question, any_job, RunMode::own_process, "before main");
  if (question.lost_by_fork != Hazard::none) return Answer::pass_over;
  if (assignment_.mode == RunMode::fork_at_test) return Answer::run_here;
  return fork_for_any_job(question.pid);
}

Answer Worker::before_cases(const Question& question) {
  fall_back_if_unsafe(question, any_job, RunMode::fork_before_main, "after the start-up");
  return fork_for_any_job(question.pid);
}

Answer Worker::before_suite(const Question& question) {
  fall_back_if_unsafe(question, any_job, RunMode::fork_before_main, "after the global set-up");
  if (!queue_.has(assignment_, jobs_of_suite(question.name))) return Answer::pass_over;
  keep_scope_output();
  scopes_.push_back({scopes_.back().output, question.name, question.pid});
  session_.trace.begin_suite();
  state_ = State::in_suite;
  return Answer::run_forked;
}

const Case* Worker::case_asked_about(const Question& question) const {
  const auto found = harness_cases_.find(question.name);
  return found != harness_cases_.end() ? found->second : nullptr;
}

Answer Worker::answer_for_other_case() const {
  return session_.plan.runs_other_cases() ? Answer::run_unmeasured : Answer::pass_over;
}

Answer Worker::before_harness_case(const Question& question) {
  const Case* asked = case_asked_about(question);
  const auto is_asked_for = [&](const Job& job) { return job.test->test_case == asked; };
  fall_back_if_unsafe(question, is_asked_for, RunMode::fork_before_main, "before a case");
  if (cases_passed_.contains(asked)) {
    // A fork measures one call of a function. Only a run of the whole program can add up several.
    std::vector<Job*> repeated = queue_.claim_all(assignment_, is_asked_for);
    std::erase_if(scopes_.back().unconfirmed, [&](Job* job) {
      return is_asked_for(*job) && repeated.emplace_back(job) != nullptr;
    });
    queue_.put_back(assignment_, repeated, RunMode::fork_before_main, "");
  } else if (Job* job = queue_.claim(assignment_, is_asked_for)) {
    return fork_for(job, question.pid);
  }
  cases_passed_.insert(asked);
  return answer_for_other_case();
}

Answer Worker::before_test(const Question& question) {
  if (session_.plan.selects_only_in_probe()) return before_harness_case(question);
  fall_back_if_unsafe(question, in_current_scope(), RunMode::fork_before_main,
                      "after the set-up of " + scopes_.back().suite.value_or("the program"));
  const auto is_asked_for = [&](const Job& job) {
    return job.test->test_case->name == question.name;
  };
  return fork_for(queue_.claim(assignment_, is_asked_for), question.pid);
}

Answer Worker::fork_for_any_job(pid_t server) {
  Job* job = queue_.claim(assignment_, any_job);
  if (job != nullptr) session_.select_case(*job->test->test_case);
  return fork_for(job, server);
}

Answer Worker::fork_for(Job* job, pid_t server) {
  if (job == nullptr) return Answer::pass_over;
  if (jobs_run_ == 0)
    queue_.note_start_up(assignment_, session_clock_.seconds() - seconds_of_setup_);
  state_ = State::in_test;
  job_ = job;
  test_server_ = server;
  session_.trace.begin_test();
  keep_scope_output();
  session_.begin_test();
  return Answer::run_forked;
}

// What a scope prints before a fork is part of the output of every test that is forked from it.
void Worker::keep_scope_output() {
  scopes_.back().output.append(session_.output);
  session_.output.clear();
}

// Moves the waiting jobs that `filter` accepts to a slower mode if a fork would lose something.
void Worker::fall_back_if_unsafe(const Question& question, const Queue::Filter& filter,
                                 RunMode mode, const std::string& when) {
  if (question.lost_by_fork == Hazard::none) return;
  queue_.put_back(
      assignment_, queue_.claim_all(assignment_, filter), mode,
      fmt::format("{} {}, which a fork would lose", hazard_text(question.lost_by_fork), when));
}

Queue::Filter Worker::in_current_scope() const {
  const auto& suite = scopes_.back().suite;
  return suite ? jobs_of_suite(*suite) : any_job;
}

}  // namespace grindgate
