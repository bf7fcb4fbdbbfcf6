#include "exec/queue.h"

#include <fmt/format.h>

#include <algorithm>

namespace grindgate {
namespace {

// After this many failures in a row have stood when run alone, the rest are believed.
constexpr int failures_to_confirm = 5;

Level fastest_level(const Program& program) {
  if (program.target.isolation == Isolation::process || !Session::asks_before_main(program))
    return Level::process;
  return program.forks_at_tests ? Level::at_test : Level::before_main;
}

// In instructions: what a fork costs, and the test's own work, which massif runs much faster.
double weight_of(const Job& job) {
  return 5e6 + job.test->expected_ir / (job.tool == Tool::massif ? 8 : 1);
}

bool is_trouble(Outcome outcome) {
  return outcome != Outcome::measured && outcome != Outcome::skipped;
}

}  // namespace

Queue::Queue(const std::vector<PlannedTest>& tests, int workers, ProgressHandler on_progress)
    : workers_(workers), on_progress_(std::move(on_progress)), tests_(tests.size()) {
  std::map<std::pair<const Program*, Tool>, JobGroup*> lanes;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const Program& program = *tests[i].program;
    for (const Tool tool : program.target.tools) {
      JobGroup*& lane = lanes[{&program, tool}];
      if (lane == nullptr)
        lane = &lanes_.emplace_back(JobGroup{&program, tool, program.forks_at_tests});
      lane->waiting[fastest_level(program)].push_back(&jobs_.emplace_back(Job{&tests[i], i, tool}));
      weight_ += weight_of(jobs_.back());
    }
  }
  // The longest first, where the order is ours to choose.
  for (JobGroup& lane : lanes_) {
    for (const Level level : {Level::before_main, Level::process})
      lane.waiting[level].sort(
          [](const Job* a, const Job* b) { return weight_of(*a) > weight_of(*b); });
  }
}

bool Queue::may_start(const JobGroup& lane, Level level) const {
  const Target& target = lane.program->target;
  return std::ranges::none_of(active_, [&](const Assignment& other) {
    const Target& running = other.lane->program->target;
    // A plain program may well write to a fixed path, so its two runs do not overlap.
    if (other.lane->program == lane.program && lane.program->framework == nullptr) return true;
    return level == Level::alone || other.level == Level::alone || target.serial ||
           running.serial ||
           std::ranges::find_first_of(target.locks, running.locks) != target.locks.end();
  });
}

std::optional<Assignment> Queue::choose() {
  std::optional<Assignment> best;
  std::pair<int, double> best_rank;
  for (JobGroup& lane : lanes_) {
    for (const auto& [level, jobs] : lane.waiting) {
      if (jobs.empty() || !may_start(lane, level)) continue;
      const auto servers =
          level > Level::before_main
              ? 0
              : std::ranges::count_if(active_, [&, level = level](const Assignment& other) {
                  return other.lane == &lane && other.level == level;
                });
      if (servers > 0 && std::ssize(jobs) < 20 * servers) {
        // Joining a server pays only if its share of the rest takes longer than a start.
        double busy = lane.busy;
        for (const auto& [job, watch] : running_)
          busy +=
              job->test->program == lane.program && job->tool == lane.tool ? watch.seconds() : 0;
        if (busy / (lane.runs + 1) * static_cast<double>(jobs.size()) <=
            lane.start_up * static_cast<double>(servers))
          continue;
      }
      double weight = weight_of(*jobs.front());
      if (level <= Level::before_main)
        weight *= static_cast<double>(jobs.size()) / static_cast<double>(servers + 1);
      const std::pair rank(level == Level::alone ? 0 : servers > 0 ? 1 : 2, weight);
      if (best && rank <= best_rank) continue;
      best = {&lane, level, lane.by_answers || level == Level::at_test};
      best_rank = rank;
    }
  }
  return best;
}

std::optional<Assignment> Queue::begin_session() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    auto assignment = choose();
    if (!assignment && active_.empty()) break;
    if (!assignment) {
      changed_.wait_for(lock, std::chrono::milliseconds(100));
      continue;
    }
    JobGroup& lane = *assignment->lane;
    if (assignment->level > Level::before_main) {
      Job& job = *(assignment->job = lane.waiting[assignment->level].front());
      lane.waiting[assignment->level].pop_front();
      const bool believed = assignment->level == Level::alone &&
                            lane.failures_confirmed >= failures_to_confirm && !lane.failure_refuted;
      if (believed && !job.done) complete(job);
      if (job.done) continue;
    }
    active_.push_back(*assignment);
    return assignment;
  }
  return std::nullopt;
}

void Queue::end_session(const Assignment& assignment) {
  const std::lock_guard lock(mutex_);
  active_.erase(std::ranges::find_if(active_, [&](const Assignment& other) {
    return other.lane == assignment.lane && other.level == assignment.level &&
           other.job == assignment.job;
  }));
  changed_.notify_all();
}

void Queue::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  for (JobGroup& lane : lanes_) lane.waiting.clear();
}

bool Queue::has(const Assignment& assignment, const Filter& filter) {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(assignment.lane->waiting[assignment.level],
                             [&](const Job* job) { return filter(*job); });
}

Job* Queue::claim(const Assignment& assignment, const Filter& filter) {
  const std::lock_guard lock(mutex_);
  auto& waiting = assignment.lane->waiting[assignment.level];
  const auto found = std::ranges::find_if(waiting, [&](const Job* job) { return filter(*job); });
  if (found == waiting.end()) return nullptr;
  Job* job = *found;
  waiting.erase(found);
  running_[job] = {};
  return job;
}

std::vector<Job*> Queue::claim_all(const Assignment& assignment, const Filter& filter) {
  const std::lock_guard lock(mutex_);
  std::vector<Job*> taken;
  assignment.lane->waiting[assignment.level].remove_if(
      [&](Job* job) { return filter(*job) && taken.emplace_back(job) != nullptr; });
  return taken;
}

void Queue::note_start_up(const Assignment& assignment, double seconds) {
  const std::lock_guard lock(mutex_);
  assignment.lane->start_up = seconds;
}

void Queue::note_run(const Assignment& assignment, const Job& job) {
  const std::lock_guard lock(mutex_);
  running_.erase(&job);
  assignment.lane->busy += job.seconds;
  ++assignment.lane->runs;
  if (have_run_.insert(&job).second) weight_done_ += weight_of(job);
  report_progress();
}

void Queue::put_back(const Assignment& assignment, const std::vector<Job*>& jobs, Level level,
                     const std::string& reason) {
  const std::lock_guard lock(mutex_);
  for (Job* job : jobs) {
    running_.erase(job);
    if (have_run_.erase(job) > 0) weight_done_ -= weight_of(*job);
    if (!stopped_) assignment.lane->waiting[level].push_back(job);
  }
  if (!jobs.empty() && !reason.empty()) {
    notices_.insert(fmt::format(
        "{}: {}, so tests fell back to {}, which is slower.", assignment.lane->program->target.name,
        reason, level == Level::before_main ? "a fork before main" : "a process each"));
  }
  changed_.notify_all();
}

void Queue::give_up_answers(const Assignment& assignment) {
  const std::lock_guard lock(mutex_);
  assignment.lane->by_answers = false;
}

void Queue::finish(const Assignment& assignment, Job& job) {
  const std::lock_guard lock(mutex_);
  JobGroup& lane = *assignment.lane;
  const bool in_trouble = is_trouble(job.report.outcome);
  if (job.level == Level::alone && in_trouble) ++lane.failures_confirmed;
  if (job.level == Level::alone && !in_trouble) {
    lane.failure_refuted = true;
    notices_.insert(
        fmt::format("{} could not be measured in a fork or beside other tests, and was measured in "
                    "a process of its own, alone.",
                    job.test->id));
  }
  // A hang is not worth waiting for twice.
  const bool was_alone =
      job.level == Level::alone || (job.level == Level::process && workers_ == 1);
  if (in_trouble && !was_alone && job.report.outcome != Outcome::timed_out) {
    lane.waiting[Level::alone].push_back(&job);
  } else {
    complete(job);
  }
}

void Queue::complete(Job& job) {
  job.done = true;
  if (!is_trouble(job.report.outcome)) return;
  // The test's outcome is settled, so the other tool's run, if it has not begun, need not.
  for (JobGroup& lane : lanes_) {
    for (auto& [level, jobs] : lane.waiting)
      jobs.remove_if([&](const Job* other) { return other->test == job.test; });
  }
}

void Queue::report_progress() {
  Progress progress{have_run_.size() * tests_ / jobs_.size(), tests_};
  if (weight_done_ > weight_ / 50)
    progress.seconds_left = watch_.seconds() * std::max(0.0, weight_ - weight_done_) / weight_done_;
  on_progress_(progress);
}

}  // namespace grindgate
