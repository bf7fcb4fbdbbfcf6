#include "exec/worker.h"

#include <algorithm>
#include <utility>

#include "backend/log.h"
#include "exec/outcome.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

using protocol::Answer;
using protocol::Hazard;
using protocol::Point;
using protocol::Question;

constexpr std::size_t kept_output_bytes = 8 << 10;

bool any_job(const Job&) { return true; }

Queue::Filter jobs_of_suite(const std::string& suite) {
  return [suite](const Job& job) { return job.test->test_case->suite == suite; };
}

std::string_view hazard_text(Hazard hazard) {
  if (hazard == Hazard::thread) return "a thread is running";
  return hazard == Hazard::timer ? "a timer is running" : "a child process exists";
}

bool counted_no_instruction(const Figures& figures) {
  const auto ir = figures.counters.find(Counter::Ir);
  return ir != figures.counters.end() && ir->second == 0;
}

void append_jobs(std::vector<Job*>& jobs, const std::vector<Job*>& more) {
  jobs.insert(jobs.end(), more.begin(), more.end());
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

// The tests' server goes on as if it had just started.
void Worker::end_forked_setup(const ExitStatus& status) {
  seconds_of_setup_ = step_clock_.seconds();
  end_test(status);
  switch_to(*std::exchange(assignment_of_tests_, std::nullopt));
  jobs_run_ = 0;
  ran_out_of_threads_ = false;
  resume_current_scope();
  state_ = State::starting;
}

Answer Worker::before_main(const Question& question) {
  fall_back_if_unsafe(question, any_job, RunMode::own_process, "before main");
  if (question.lost_by_fork != Hazard::none) return Answer::pass_over;
  if (assignment_.mode == RunMode::fork_at_test) return Answer::run_here;
  return ran_out_of_threads_ ? Answer::pass_over : fork_for_any_job(question.pid);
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

void Worker::resume_current_scope() {
  state_ = scopes_.back().suite ? State::in_suite : State::serving;
  // A failure that the child recorded is not one of the process that forked it.
  session_.trace.events.failed = false;
  session_.output.clear();
  step_clock_ = {};
}

void Worker::on_fork_exit(const ExitStatus& status) {
  if (assignment_of_tests_) return end_forked_setup(status);
  if (state_ == State::in_test && test_server_) {
    end_test(status);
  } else if (state_ == State::in_suite) {
    end_suite(status);
  } else {
    return;
  }
  resume_current_scope();
}

std::vector<std::string> Worker::record_outcome(Job& job, const ExitStatus& status) {
  BoundedText output = scopes_.back().output;
  output.append(session_.output);
  const TestRun run{.plan = session_.plan,
                    .test_case = *job.test->test_case,
                    .status = status,
                    .events = session_.trace.events,
                    .image_count = session_.plan.program->framework == nullptr
                                       ? session_.trace.test_images().size()
                                       : session_.trace.images().size(),
                    .output = output.text(),
                    .output_is_cut = output.is_cut(),
                    .logs = session_.logs(),
                    .report = session_.take_report()};
  job.mode = assignment_.mode;
  job.report = outcome_of(run);
  job.valgrind_crashed = !valgrind_crash_in(join(run.logs, "")).empty();
  BoundedText kept(kept_output_bytes);
  kept.append(output);
  job.output = kept.text();
  return warnings_of(run);
}

void Worker::end_test(const ExitStatus& status) {
  Job& job = *std::exchange(job_, nullptr);
  test_server_.reset();
  ++jobs_run_;
  const std::vector<std::string> warnings = record_outcome(job, status);
  try {
    if (job.report.outcome == Outcome::measured) {
      job.figures = session_.collect_figures(job.test_index);
      std::ranges::copy(warnings, std::back_inserter(job.figures.warnings));
    }
  } catch (const std::exception& error) {
    job.report = {Outcome::refused, error.what()};
  }
  const bool program_started = !session_.trace.images().empty();
  const bool test_started = session_.trace.events.started > 0;
  const bool region_is_empty = job.report.outcome == Outcome::measured &&
                               counted_no_instruction(job.figures) &&
                               !session_.plan.measures_setup();
  const std::string missing_symbols =
      region_is_empty ? diagnose_missing_symbols(join(session_.logs(), "")) : "";
  const bool needs_more_threads = job.report.outcome != Outcome::measured && has_too_few_threads();
  session_.trace.end_test();
  session_.end_test();
  job.seconds = step_clock_.seconds();
  queue_.note_run(assignment_, job);

  if (needs_more_threads)
    return queue_.put_back(assignment_, {&job},
                           std::max(assignment_.mode, RunMode::fork_before_main), "");
  // The probe cannot skip a test if the compiler has inlined the function that runs it.
  if (session_.plan.measures_setup() && test_started && !std::exchange(job.selects_no_case, true))
    return queue_.put_back(assignment_, {&job}, assignment_.mode, "");
  if (retry_with_other_cases(job)) return;
  if (job.report.outcome == Outcome::measured) {
    if (!session_.plan.program->target.rules.has_patterns()) job.output = {};
    if (job.selects_no_case) {
      job.report.message =
          "The framework's tests cannot be skipped in this build, so the figures leave out its "
          "global and suite set-up.";
    }
    if (session_.plan.selects_only_in_probe() && session_.plan.runs_other_cases()) {
      job.report.message =
          fmt::format("It is not isolated: {}, so its figures can depend on the cases before it.",
                      job.needs_other_cases ? "it passes only if the program's other cases run too"
                                            : "the program's other functions cannot be skipped");
    }
    if (region_is_empty) {
      if (retry_with_other_markers(job)) return;
      job.report = {
          Outcome::refused,
          !missing_symbols.empty()
              ? missing_symbols
              : "the region is never entered; check that the test reaches it, that any markers "
                "are START and STOP or TOGGLE, and that the build has no -DNVALGRIND"};
    } else if (assignment_.mode == RunMode::fork_at_test) {
      return scopes_.back().unconfirmed.push_back(&job);
    }
  }
  // Either the probe did not find the placeholder, or main had the framework act on it too early.
  if (session_.plan.selects_by_placeholder() && !test_started && !status.timed_out &&
      job.report.outcome != Outcome::skipped) {
    queue_.select_by_arguments(assignment_);
    return queue_.put_back(assignment_, {&job},
                           std::max(assignment_.mode, RunMode::fork_before_main), "");
  }
  // Whatever kept Valgrind from starting the program would do so for every other test.
  if (!program_started) fail_like(job, queue_.claim_all(assignment_, any_job));
  queue_.finish(assignment_, job);
}

// Whether a process has filled the session's small table of threads. Later sessions get a large
// one.
bool Worker::has_too_few_threads() {
  if (!session_.plan.has_few_threads || !shows_too_many_threads(join(session_.logs(), "")))
    return false;
  queue_.allow_many_threads(assignment_);
  return ran_out_of_threads_ = true;
}

// Returns false if there is no other convention to try.
bool Worker::retry_with_other_markers(Job& job) {
  const auto next = next_convention(job.markers);
  if (!next || session_.plan.program->target.region.kind != RegionKind::markers) return false;
  job.markers = *next;
  queue_.put_back(assignment_, {&job}, assignment_.mode, "");
  return true;
}

// The cases of a C harness usually run in one process, so one may need what another left behind.
// Returns false if that is not worth trying.
bool Worker::retry_with_other_cases(Job& job) {
  const SessionPlan& plan = session_.plan;
  const bool failed =
      job.report.outcome == Outcome::failed || job.report.outcome == Outcome::crashed;
  if (!failed || !plan.selects_only_in_probe() || plan.runs_other_cases()) return false;
  job.needs_other_cases = true;
  queue_.put_back(assignment_, {&job}, RunMode::own_process, "");
  return true;
}

// Finishes `jobs` with the outcome of `failed`, which must not be one of them.
void Worker::fail_like(const Job& failed, const std::vector<Job*>& jobs) {
  for (Job* job : jobs) {
    job->mode = failed.mode;
    job->report = failed.report;
    job->output = failed.output;
    queue_.finish(assignment_, *job);
  }
}

// Whether CTest might give a job that passed another verdict for what the tear-down has printed.
bool Worker::tear_down_output_matters(const Job& job) const {
  return session_.plan.program->target.rules.has_patterns() &&
         (session_.output.is_cut() ||
          matches_skip_or_fail_pattern(session_.plan, job.output + session_.output.text()));
}

// Ends the innermost scope, and returns the jobs that its tear-down confirms. If the scope failed,
// its tests are run again in a slower mode, which shows the cause. So are the tests that it never
// reached. A scope that hung is not tried again.
std::vector<Job*> Worker::end_scope(const ExitStatus& status) {
  std::vector<Job*> unsettled = queue_.claim_all(assignment_, in_current_scope());
  if (session_.plan.has_function_cases() && assignment_.mode == RunMode::fork_at_test &&
      probe_reached_a_test_ && status.succeeded()) {
    for (Job* job : std::exchange(unsettled, {})) {
      job->mode = assignment_.mode;
      job->report = never_run(session_.plan);
      queue_.finish(assignment_, *job);
    }
  }
  Scope& scope = scopes_.back();
  if (scope.failed || session_.trace.events.failed || !status.succeeded() ||
      std::ranges::any_of(scope.unconfirmed,
                          [&](Job* job) { return tear_down_output_matters(*job); }))
    append_jobs(unsettled, std::exchange(scope.unconfirmed, {}));
  if (!unsettled.empty() && has_too_few_threads()) {
    queue_.put_back(assignment_, unsettled, RunMode::fork_before_main, "");
  } else if (status.timed_out && !unsettled.empty()) {
    Job hung = *unsettled[0];
    record_outcome(hung, status);
    fail_like(hung, unsettled);
  } else {
    const std::string what = scope.suite ? "the set-up or tear-down of " + *scope.suite
                                         : "the start-up, or the global set-up or tear-down,";
    const RunMode slower = assignment_.mode == RunMode::fork_at_test ? RunMode::fork_before_main
                                                                     : RunMode::own_process;
    queue_.put_back(assignment_, unsettled, slower,
                    what + " failed, skipped or could not be followed");
  }
  std::vector<Job*> confirmed = std::move(scope.unconfirmed);
  scopes_.pop_back();
  return confirmed;
}

// The tests of a suite that passed still depend on the global tear-down.
void Worker::end_suite(const ExitStatus& status) {
  output_showed_a_test_ |=
      contains(session_.output.text(), session_.plan.program->framework->test_started_line);
  const std::vector<Job*> passed = end_scope(status);
  append_jobs(scopes_.back().unconfirmed, passed);
  session_.end_suite();
}

void Worker::on_session_exit(const ExitStatus& status) {
  if (state_ == State::ended) return;
  // If that is a forked set-up, its assignment is the current one, and the tests keep waiting.
  if (state_ == State::in_test) end_test(status);
  if (is_forked(assignment_.mode)) end_fork_server(status);
  state_ = State::ended;
}

// `state_` is still the one in which the session's processes ended.
void Worker::end_fork_server(const ExitStatus& status) {
  // A suite that was still running shares the fate of the whole program.
  for (Scope& global = scopes_.front(); scopes_.size() > 1; scopes_.pop_back()) {
    global.failed |= scopes_.back().failed;
    append_jobs(global.unconfirmed, scopes_.back().unconfirmed);
  }
  // If the server died during one test, a new one may well serve the others, so they keep waiting.
  if (state_ == State::in_test || (assignment_.mode == RunMode::fork_before_main && jobs_run_ > 0))
    return queue_.put_back(assignment_, scopes_[0].unconfirmed, RunMode::fork_before_main, "");

  // The probe cannot stop the framework if the compiler has inlined the functions that it hooks.
  const SessionPlan& plan = session_.plan;
  const bool tests_ran_unasked =
      assignment_.mode == RunMode::fork_at_test && state_ != State::starting &&
      !probe_reached_a_test_ &&
      (plan.selects_by_placeholder() || output_showed_a_test_ ||
       contains(session_.output.text(), plan.program->framework->test_started_line));
  if (tests_ran_unasked) queue_.select_by_arguments(assignment_);
  for (Job* job : end_scope(status)) queue_.finish(assignment_, *job);
}

}  // namespace grindgate
