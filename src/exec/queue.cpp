#include "exec/queue.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/backend.h"
#include "exec/session.h"

namespace grindgate {
namespace {

// Once this many of a group's failures have been confirmed and none refuted, the group's other
// failures are believed without a second run.
constexpr int failures_to_confirm = 5;
// Until some job has been timed, another fork server starts for each this many waiting jobs.
constexpr std::size_t jobs_per_server = 20;
// The cost of a fork, in the time that callgrind takes for one instruction.
constexpr double fork_cost = 5e6;
// Less work than this, in the same unit, ends too soon to be worth holding back.
constexpr double least_work_to_hold = 40 * fork_cost;

// Which kind of session starts first, least urgent first.
enum class Priority {
  confirm_failure,  // it keeps all other work waiting
  extra_server,     // its jobs are already being served, and it costs one more start of Valgrind
  setup,            // the tests come first
  unserved_work,
};

RunMode fastest_mode(const Program& program) {
  if (program.target.isolation == Isolation::process || !can_fork_before_main(program))
    return RunMode::own_process;
  // Whether a test matches a pattern for passing is not known until its tear-downs have run.
  if (!program.target.rules.pass_patterns.empty()) return RunMode::fork_before_main;
  return program.forks_at_tests ? RunMode::fork_at_test : RunMode::fork_before_main;
}

// An estimate of how long a job takes, in the same unit as fork_cost.
double weight_of(const Job& job) {
  return fork_cost + job.test->expected_ir * backend_for(job.tool).relative_cost();
}

bool is_setup(const Program& program) { return program.target.region.kind == RegionKind::setup; }

// Such a server takes no more jobs, and leaves them to a new one.
bool has_too_few_threads(const Assignment& server) {
  return server.has_few_threads && server.group->needs_many_threads;
}

bool can_share_session(const Program& a, const Program& b, Tool tool) {
  const auto needs = [tool](const Target& target) {
    return std::tuple(valgrind_arguments(tool, target, {}, ""), target.locks, target.serial);
  };
  return needs(a.target) == needs(b.target);
}

}  // namespace

Queue::Queue(const std::vector<PlannedTest>& tests, int workers, ProgressHandler on_progress)
    : workers_(workers), on_progress_(std::move(on_progress)) {
  std::map<std::pair<const Program*, Tool>, JobGroup*> groups;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const Program& program = *tests[i].program;
    if (!is_setup(program)) ++tests_;
    for (const Tool tool : program.target.tools) {
      JobGroup*& group = groups[{&program, tool}];
      if (group == nullptr)
        group = &groups_.emplace_back(JobGroup{&program, tool, program.forks_at_tests});
      group->waiting[fastest_mode(program)].push_back(&jobs_.emplace_back(Job{&tests[i], i, tool}));
      weight_ += weight_of(jobs_.back());
    }
  }
  for (JobGroup& group : groups_) {
    const auto of_tests = groups.find({group.program->setup_of, group.tool});
    if (of_tests != groups.end() &&
        can_share_session(*group.program, *group.program->setup_of, group.tool))
      of_tests->second->setup = &group;
  }
  // The longest jobs go first. With a fork at each test, the framework decides the order instead.
  for (JobGroup& group : groups_) {
    for (const RunMode mode : {RunMode::fork_before_main, RunMode::own_process})
      group.waiting[mode].sort(
          [](const Job* a, const Job* b) { return weight_of(*a) > weight_of(*b); });
  }
}

bool Queue::may_start(const JobGroup& group, RunMode mode) const {
  const Target& target = group.program->target;
  return std::ranges::none_of(active_, [&](const Assignment& other) {
    const Target& running = other.group->program->target;
    // A program that is one test may well write to a fixed path, so its runs must not overlap.
    if (other.group->program == group.program && !group.program->has_named_cases()) return true;
    // It may yet give back a job that a new server has gone past.
    if (other.group == &group && has_too_few_threads(other)) return true;
    return mode == RunMode::alone || other.mode == RunMode::alone || target.serial ||
           running.serial ||
           std::ranges::find_first_of(target.locks, running.locks) != target.locks.end();
  });
}

std::size_t Queue::servers_of(const JobGroup& group, RunMode mode) const {
  if (!is_forked(mode)) return 0;
  return std::ranges::count_if(active_, [&](const Assignment& other) {
    return other.group == &group && other.mode == mode;
  });
}

// Another server must start, and then translate the tests' shared code again. It pays if it saves
// about as much wall time as that costs, which takes waiting jobs of five times its start-up.
bool Queue::another_server_pays(const JobGroup& group, std::size_t waiting,
                                std::size_t servers) const {
  if (servers == 0 || (group.runs == 0 && waiting >= jobs_per_server * servers)) return true;
  double seconds = group.run_seconds;
  for (const auto& [job, watch] : running_) {
    if (job->test->program == group.program && job->tool == group.tool) seconds += watch.seconds();
  }
  return seconds / (group.runs + 1) * static_cast<double>(waiting) >
         5 * group.start_up_seconds * static_cast<double>(servers);
}

// Among sessions of the same priority, the one with the most work starts first.
std::optional<Assignment> Queue::choose() {
  std::optional<Assignment> best;
  std::pair<Priority, double> best_rank;
  for (JobGroup& group : groups_) {
    for (const auto& [mode, jobs] : group.waiting) {
      if (jobs.empty() || !may_start(group, mode)) continue;
      const std::size_t servers = servers_of(group, mode);
      if (!another_server_pays(group, jobs.size(), servers)) continue;
      double weight = weight_of(*jobs.front());
      if (is_forked(mode))
        weight *= static_cast<double>(jobs.size()) / static_cast<double>(servers + 1);
      const Priority priority = mode == RunMode::alone     ? Priority::confirm_failure
                                : is_setup(*group.program) ? Priority::setup
                                : servers > 0              ? Priority::extra_server
                                                           : Priority::unserved_work;
      const std::pair rank(priority, weight);
      if (best && rank <= best_rank) continue;
      best = {&group, mode, group.probe_selects_case || mode == RunMode::fork_at_test};
      best->has_few_threads = is_forked(mode) && !group.needs_many_threads &&
                              group.program->target.max_threads > SessionPlan::few_threads;
      best_rank = rank;
    }
  }
  return best;
}

std::optional<Assignment> Queue::take_assignment() {
  while (auto assignment = stopped_ ? std::nullopt : choose()) {
    JobGroup& group = *assignment->group;
    if (!is_forked(assignment->mode)) {
      Job& job = *(assignment->job = group.waiting[assignment->mode].front());
      group.waiting[assignment->mode].pop_front();
      const bool believed = assignment->mode == RunMode::alone &&
                            group.failures_confirmed >= failures_to_confirm &&
                            !group.failure_refuted;
      if (believed && !job.done) complete(job);
      if (job.done) continue;
    }
    active_.push_back(*assignment);
    if (assignment->job != nullptr) report_progress();
    return assignment;
  }
  return std::nullopt;
}

std::optional<Assignment> Queue::try_begin_session() {
  const std::lock_guard lock(mutex_);
  return take_assignment();
}

std::optional<Assignment> Queue::begin_session() {
  std::unique_lock lock(mutex_);
  for (;;) {
    const auto assignment = take_assignment();
    if (assignment || stopped_ || active_.empty()) return assignment;
    // The wait has a limit because another server can become worth starting as time passes.
    changed_.wait_for(lock, std::chrono::milliseconds(100));
  }
}

void Queue::end_session(const Assignment& assignment) {
  const std::lock_guard lock(mutex_);
  active_.erase(std::ranges::find_if(active_, [&](const Assignment& other) {
    return other.group == assignment.group && other.mode == assignment.mode &&
           other.job == assignment.job;
  }));
  changed_.notify_all();
}

void Queue::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  for (JobGroup& group : groups_) group.waiting.clear();
}

void Queue::hold(const std::set<std::size_t>& except, bool at_any_cost) {
  const auto is_held = [&](const Job* job) { return !except.contains(job->test_index); };
  double work = 0;
  for (const JobGroup& group : groups_) {
    for (const auto& [mode, jobs] : group.waiting) {
      for (const Job* job : jobs) work += is_held(job) ? weight_of(*job) : 0;
    }
  }
  if (!at_any_cost && work < least_work_to_hold) return;
  for (JobGroup& group : groups_) {
    for (auto& [mode, jobs] : group.waiting) {
      std::ranges::copy_if(jobs, std::back_inserter(group.held[mode]), is_held);
      jobs.remove_if(is_held);
    }
  }
}

void Queue::hold_all_but(const std::set<std::size_t>& tests, bool at_any_cost) {
  const std::lock_guard lock(mutex_);
  hold(tests, at_any_cost);
}

void Queue::hold_at_suspect(Filter is_suspect, bool at_any_cost) {
  const std::lock_guard lock(mutex_);
  is_suspect_ = std::move(is_suspect);
  suspects_at_any_cost_ = at_any_cost;
}

bool Queue::holds_jobs() {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(groups_, [](const JobGroup& group) {
    return std::ranges::any_of(group.held, [](const auto& jobs) { return !jobs.second.empty(); });
  });
}

void Queue::release() {
  const std::lock_guard lock(mutex_);
  for (JobGroup& group : groups_) {
    for (auto& [mode, jobs] : group.held)
      group.waiting[mode].splice(group.waiting[mode].end(), jobs);
  }
}

bool Queue::has(const Assignment& assignment, const Filter& filter) {
  const std::lock_guard lock(mutex_);
  return !has_too_few_threads(assignment) &&
         std::ranges::any_of(assignment.group->waiting[assignment.mode],
                             [&](const Job* job) { return filter(*job); });
}

Job* Queue::claim(const Assignment& assignment, const Filter& filter) {
  const std::lock_guard lock(mutex_);
  auto& waiting = assignment.group->waiting[assignment.mode];
  const auto found = std::ranges::find_if(waiting, [&](const Job* job) { return filter(*job); });
  if (found == waiting.end() || has_too_few_threads(assignment)) return nullptr;
  Job* job = *found;
  waiting.erase(found);
  running_[job] = {};
  report_progress();
  if (assignment.recorder != nullptr) assignment.recorder->begin_test(job->test_index);
  return job;
}

std::vector<Job*> Queue::claim_all(const Assignment& assignment, const Filter& filter) {
  const std::lock_guard lock(mutex_);
  std::vector<Job*> taken;
  assignment.group->waiting[assignment.mode].remove_if(
      [&](Job* job) { return filter(*job) && taken.emplace_back(job) != nullptr; });
  return taken;
}

std::optional<Assignment> Queue::claim_setup(const Assignment& server) {
  Assignment setup = {.recorder = server.recorder, .has_few_threads = server.has_few_threads};
  {
    const std::lock_guard lock(mutex_);
    setup.group = std::exchange(server.group->setup, nullptr);
  }
  if (setup.group == nullptr) return std::nullopt;
  setup.job = claim(setup, any_job);
  return setup.job != nullptr ? std::optional(setup) : std::nullopt;
}

void Queue::note_start_up(const Assignment& assignment, double seconds) {
  const std::lock_guard lock(mutex_);
  assignment.group->start_up_seconds = seconds;
}

void Queue::note_run(const Assignment& assignment, const Job& job) {
  const std::lock_guard lock(mutex_);
  running_.erase(&job);
  assignment.group->run_seconds += job.seconds;
  ++assignment.group->runs;
  if (have_run_.insert(&job).second) weight_done_ += weight_of(job);
  if (assignment.recorder != nullptr) assignment.recorder->end_test(job.test_index);
  if (is_suspect_ && is_suspect_(job)) {
    hold({job.test_index}, suspects_at_any_cost_);
    is_suspect_ = nullptr;
  }
  report_progress();
}

void Queue::put_back(const Assignment& assignment, const std::vector<Job*>& jobs, RunMode mode,
                     const std::string& reason) {
  const std::lock_guard lock(mutex_);
  for (Job* job : jobs) {
    running_.erase(job);
    if (have_run_.erase(job) > 0) weight_done_ -= weight_of(*job);
    if (!stopped_) assignment.group->waiting[mode].push_back(job);
  }
  if (!jobs.empty() && !reason.empty()) {
    notices_.insert(
        fmt::format("{}: {}, so tests fell back to {}, which is slower.",
                    assignment.group->program->target.name, reason,
                    mode == RunMode::fork_before_main ? "a fork before main" : "a process each"));
  }
  changed_.notify_all();
}

void Queue::select_by_arguments(const Assignment& assignment) {
  const std::lock_guard lock(mutex_);
  assignment.group->probe_selects_case = false;
}

void Queue::allow_many_threads(const Assignment& assignment) {
  const std::lock_guard lock(mutex_);
  assignment.group->needs_many_threads = true;
}

bool Queue::needs_new_server(const Assignment& assignment) {
  const std::lock_guard lock(mutex_);
  return has_too_few_threads(assignment);
}

void Queue::finish(const Assignment& assignment, Job& job) {
  const std::lock_guard lock(mutex_);
  JobGroup& group = *assignment.group;
  const bool failed = is_failure(job.report.outcome);
  if (job.mode == RunMode::alone && failed) ++group.failures_confirmed;
  if (job.mode == RunMode::alone && !failed) {
    group.failure_refuted = true;
    notices_.insert(
        fmt::format("{} could not be measured in a fork or beside other tests, and was measured in "
                    "a process of its own, alone.",
                    job.test->id));
  }
  // A hang is not worth waiting for twice.
  const bool was_alone =
      job.mode == RunMode::alone ||
      (job.mode == RunMode::own_process && workers_ == 1 && assignment.recorder == nullptr);
  if (failed && !was_alone && job.report.outcome != Outcome::timed_out) {
    group.waiting[RunMode::alone].push_back(&job);
  } else {
    complete(job);
  }
}

void Queue::complete(Job& job) {
  job.done = true;
  if (!is_failure(job.report.outcome)) return;
  // The test's outcome is settled, so its jobs under other tools need not start.
  for (JobGroup& group : groups_) {
    for (auto* lists : {&group.waiting, &group.held}) {
      for (auto& [mode, jobs] : *lists)
        jobs.remove_if([&](const Job* other) { return other->test == job.test; });
    }
  }
}

void Queue::report_progress() {
  Progress progress{have_run_.size() * tests_ / jobs_.size(), tests_};
  if (weight_done_ > weight_ / 50)
    progress.seconds_left = watch_.seconds() * std::max(0.0, weight_ - weight_done_) / weight_done_;
  const auto longest =
      std::ranges::max_element(running_, {}, [](const auto& one) { return one.second.seconds(); });
  const auto alone = std::ranges::find_if(active_, [&](const Assignment& one) {
    return one.job != nullptr && !have_run_.contains(one.job);
  });
  if (alone != active_.end()) progress.running = alone->job->test->id;
  if (longest != running_.end()) progress.running = longest->first->test->id;
  on_progress_(progress);
}

}  // namespace grindgate
