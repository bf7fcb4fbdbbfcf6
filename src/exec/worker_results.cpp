// What the Worker does when a test, a suite or the session ends: it finishes each job, or gives it
// back for another run.

#include <algorithm>
#include <utility>

#include "backend/log.h"
#include "exec/outcome.h"
#include "exec/worker.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::size_t kept_output_bytes = 8 << 10;

bool counted_no_instruction(const Figures& figures) {
  const auto ir = figures.counters.find(Counter::Ir);
  return ir != figures.counters.end() && ir->second == 0;
}

void append_jobs(std::vector<Job*>& jobs, const std::vector<Job*>& more) {
  jobs.insert(jobs.end(), more.begin(), more.end());
}

}  // namespace

// The tests' server goes on as if it had just started.
void Worker::end_forked_setup(const ExitStatus& status) {
  seconds_of_setup_ = step_clock_.seconds();
  end_test(status);
  switch_to(*std::exchange(assignment_of_tests_, std::nullopt));
  jobs_run_ = 0;
  resume_current_scope();
  state_ = State::starting;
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
  const bool needs_more_threads = job.report.outcome != Outcome::measured && ran_out_of_threads();
  session_.trace.end_test();
  session_.end_test();
  job.seconds = step_clock_.seconds();
  queue_.note_run(assignment_, job);

  // A set-up can fail merely for being forked, as when it signals its process group.
  const bool failed_as_fork =
      assignment_of_tests_ && is_failure(job.report.outcome) && !status.timed_out;
  if (needs_more_threads || failed_as_fork)
    return queue_.put_back(assignment_, {&job}, assignment_.mode, "");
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

bool Worker::ran_out_of_threads() {
  const bool is_full =
      session_.plan.has_few_threads && shows_too_many_threads(join(session_.logs(), ""));
  if (is_full) queue_.allow_many_threads(assignment_);
  return is_full;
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
// reached. A scope that hung is not tried again. If the table of threads was too small, the tests
// wait for a new server in the same mode.
std::vector<Job*> Worker::end_scope(const ExitStatus& status) {
  std::vector<Job*> unsettled = queue_.claim_all(assignment_, in_current_scope());
  // This comes second, because another server may have just given back one of those jobs.
  const bool needs_new_server = ran_out_of_threads() || queue_.needs_new_server(assignment_);
  if (!needs_new_server && session_.plan.has_function_cases() &&
      assignment_.mode == RunMode::fork_at_test && probe_reached_a_test_ && status.succeeded()) {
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
  if (needs_new_server) {
    queue_.put_back(assignment_, unsettled, assignment_.mode, "");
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
      !probe_reached_a_test_ && !ran_out_of_threads() &&
      (plan.selects_by_placeholder() || output_showed_a_test_ ||
       contains(session_.output.text(), plan.program->framework->test_started_line));
  if (tests_ran_unasked) queue_.select_by_arguments(assignment_);
  for (Job* job : end_scope(status)) queue_.finish(assignment_, *job);
}

}  // namespace grindgate
