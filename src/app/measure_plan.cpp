#include "app/measure_plan.h"

#include <algorithm>
#include <tuple>

#include "app/cached_tests.h"
#include "app/changes.h"
#include "exec/measure.h"
#include "exec/sources.h"
#include "judge/acceptance.h"
#include "judge/judge.h"
#include "model/matching.h"
#include "model/selection.h"
#include "model/stopped_early.h"
#include "report/commands_text.h"
#include "report/log_safe.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Each interruption starts the programs anew, so without --fail-fast a run allows only so many.
constexpr int most_interruptions = 3;

// Keeps the sites and profiles of the run that is judged: one that took the baseline's path and is
// within budget, or else the cheapest.
void add_rerun(TestResult& test, TestResult again, const Project& project) {
  const auto rank = [&](TestResult run) {
    run.runs.clear();
    return std::tuple(took_cheaper_path(run, project.baseline_or_null()),
                      over_budget(run, project.baseline_or_null(), project.config.budgets),
                      run.counters[Counter::Ir], run.counters[Counter::peak_heap]);
  };
  std::vector<Counters> runs = test.runs.empty() ? std::vector{test.counters} : test.runs;
  runs.push_back(again.counters);
  const double seconds = test.seconds + again.seconds;
  if (again.outcome == Outcome::skipped)
    again = {.id = again.id, .cause = "it was measured once and then skipped itself"};
  if (again.outcome != Outcome::measured || rank(again) < rank(test)) test = std::move(again);
  if (test.outcome == Outcome::measured) test.runs = std::move(runs);
  test.seconds = seconds;
  test.reused = false;
}

// The tests of one plan, from the cache's answers to the last rerun.
class PlanRun {
 public:
  PlanRun(const Project& project, const Plan& plan, const ExecContext& context,
          std::filesystem::path scratch, Console& console, Results& results)
      : project_(project),
        context_(context),
        scratch_(std::move(scratch)),
        console_(console),
        results_(results),
        planned_(plan.tests),
        test_count_(plan.tests.size()) {
    planned_.insert(planned_.end(), plan.setups.begin(), plan.setups.end());
  }

  // Only a gate has a verdict to tell early. The merge base's run, for one, must be complete.
  void run(ResultCache* cache, bool is_gate, bool fail_fast) {
    is_gate_ = is_gate;
    fail_fast_ = is_gate && fail_fast;
    if (is_gate) trailers_ = trailers_of_change(project_);
    if (cache != nullptr) cached_.emplace(*cache, context_, new_folder());
    const Indices reused = take_from_cache();
    measure_again_if_over_budget(reused);
    for (const std::size_t i : reused) cached_->check_reruns(planned_[i], done_.at(i));
    tell_failures(reused);
    if (done_.size() < planned_.size() && !should_stop()) {
      measure_the_rest();
      replace_outdated(reused);
    }
    add_to_results();
  }

 private:
  using Indices = std::vector<std::size_t>;

  std::filesystem::path new_folder() const {
    std::filesystem::path folder = scratch_ / "run";
    while (!create_directory(folder)) folder += '+';
    return folder;
  }

  std::vector<PlannedTest> planned_at(const Indices& indices) const {
    std::vector<PlannedTest> tests;
    for (const std::size_t i : indices) tests.push_back(planned_[i]);
    return tests;
  }

  Indices remaining() const {
    Indices indices;
    for (std::size_t i = 0; i < planned_.size(); ++i) {
      if (!done_.contains(i)) indices.push_back(i);
    }
    return indices;
  }

  std::size_t tests_among(const Indices& indices) const {
    return std::ranges::count_if(indices, [&](std::size_t i) { return i < test_count_; });
  }

  void add_notices(const std::vector<std::string>& notices) {
    results_.notices.insert(results_.notices.end(), notices.begin(), notices.end());
  }

  bool should_stop() const { return fail_fast_ && has_failed_; }

  bool is_over_budget(const TestResult& test) const {
    return test.outcome == Outcome::measured &&
           over_budget(test, project_.baseline_or_null(), project_.config.budgets);
  }

  Indices take_from_cache() {
    Indices reused;
    for (std::size_t i = 0; cached_ && i < planned_.size(); ++i) {
      auto found = cached_->find(planned_[i]);
      if (!found) continue;
      done_[i] = std::move(*found);
      reused.push_back(i);
    }
    return reused;
  }

  // This neither reads nor fills the cache.
  std::vector<TestResult> measure_anew(const Indices& indices) {
    Measured measured = measure(planned_at(indices), context_, new_folder());
    add_notices(measured.notices);
    return std::move(measured.tests);
  }

  void measure_again_if_over_budget(Indices indices) {
    for (int round = 0; round < project_.config.reruns; ++round) {
      std::erase_if(indices, [&](std::size_t i) { return !is_over_budget(done_.at(i)); });
      if (indices.empty()) return;
      console_.status(
          fmt::format("Measuring {} over budget again", counted(indices.size(), "test")));
      auto reruns = measure_anew(indices);
      for (std::size_t i = 0; i < indices.size(); ++i)
        add_rerun(done_.at(indices[i]), std::move(reruns[i]), project_);
    }
  }

  // Calls `use` with the verdict that the test would get if the run stopped now, unless it is sure
  // to pass.
  void judge_alone(const TestResult& test, const auto& use) const {
    if (!has_error(test) && !is_over_budget(test)) return;
    Results alone{.conditions = results_.conditions, .problems = {stopped_early_problem(1, 0)}};
    (is_setup_id(test.id) ? alone.setups : alone.tests).push_back(test);
    Verdict verdict = judge(alone, project_.baseline_or_null(), project_.config.budgets);
    apply_trailers(verdict, alone, trailers_, "");
    for (const TestVerdict* one : verdict.tests_and_setups()) {
      if (one->result != nullptr) use(*one);
    }
  }

  // `run` is one run under one tool, so it lacks the other tool's metrics.
  bool is_suspect(const TestResult& run) const {
    bool suspect = false;
    judge_alone(run, [&](const TestVerdict& test) {
      suspect = has_error(run) ? fail_fast_ && test.fails
                               : std::ranges::count(test.comparisons, Status::broken,
                                                    &MetricComparison::status) > 0;
    });
    return suspect;
  }

  void tell_failures(const Indices& indices) {
    // Once all is measured, the report follows at once.
    if (!is_gate_ || done_.size() == planned_.size()) return;
    constexpr std::size_t most_lines = 10;
    std::size_t failures = 0;
    for (const std::size_t i : indices) {
      judge_alone(done_.at(i), [&](const TestVerdict& test) {
        if (test.fails && ++failures <= most_lines) console_.log(early_failure_text(test));
      });
    }
    has_failed_ |= failures > 0;
  }

  Urgency urgency(const ChangedFiles& changed, bool may_interrupt) const {
    if (!is_gate_) return {};
    Urgency urgency{.at_any_cost = fail_fast_};
    if (project_.baseline) {
      urgency.goes_first = [&](const PlannedTest& test) {
        const TestResult stand_in{.id = test.id, .parameter = test.test_case->parameter};
        return !is_setup_id(test.id) &&
               changed.may_affect(test, entry_for(stand_in, *project_.baseline));
      };
    }
    if (may_interrupt)
      urgency.is_suspect = [this](const TestResult& run) { return is_suspect(run); };
    return urgency;
  }

  void measure_the_rest() {
    const Indices rest = remaining();
    if (const std::size_t tests = tests_among(rest); tests > 0)
      console_.status(fmt::format("Measuring {}", counted(tests, "test")));
    const ChangedFiles changed =
        is_gate_ && rest.size() > 1 ? changed_files(project_) : ChangedFiles();
    Measurement measurement(planned_at(rest), context_, new_folder(), cached_.has_value());
    for (int turn = 0; done_.size() < planned_.size() && !should_stop(); ++turn) {
      const bool may_interrupt = fail_fast_ || (!has_failed_ && turn < most_interruptions);
      auto finished = measurement.run(urgency(changed, may_interrupt));
      Indices indices;
      for (FinishedTest& test : finished)
        done_[indices.emplace_back(rest[test.index])] = std::move(test.result);
      measure_again_if_over_budget(indices);
      tell_failures(indices);
      if (!cached_) continue;
      cached_->look_again();
      for (std::size_t i = 0; i < indices.size(); ++i)
        cached_->store(planned_[indices[i]], done_.at(indices[i]), finished[i].recordings);
    }
    add_notices(measurement.notices());
  }

  // A test that has just run may have written a file that a reused test reads.
  void replace_outdated(Indices reused) {
    std::erase_if(reused, [&](std::size_t i) { return cached_->still_holds(planned_[i]); });
    if (reused.empty()) return;
    auto tests = measure_anew(reused);
    for (std::size_t i = 0; i < reused.size(); ++i) done_.at(reused[i]) = std::move(tests[i]);
    measure_again_if_over_budget(reused);
  }

  void add_to_results() {
    if (const Indices left = remaining(); !left.empty()) {
      const std::size_t tests = tests_among(left);
      results_.problems.push_back(stopped_early_problem(tests, left.size() - tests));
    }
    for (auto& [i, test] : done_)
      (i < test_count_ ? results_.tests : results_.setups).push_back(std::move(test));
    const std::string notice = cached_ ? cached_->notice() : "";
    if (notice.empty()) return;
    // The reports leave out the notices of another commit's run.
    if (!is_gate_) console_.log(log_safe(notice));
    results_.notices.push_back(notice);
  }

  const Project& project_;
  const ExecContext& context_;
  std::filesystem::path scratch_;
  Console& console_;
  Results& results_;
  std::vector<PlannedTest> planned_;  // the tests, and then the set-ups
  std::size_t test_count_;
  std::map<std::size_t, TestResult> done_;  // by the index in `planned_`
  std::optional<CachedTests> cached_;
  std::vector<AcceptTrailer> trailers_;
  bool is_gate_ = false;
  bool fail_fast_ = false;
  bool has_failed_ = false;
};

}  // namespace

void measure_plan(const Project& project, const MeasureRequest& request, const Plan& plan,
                  const MeasureSetup& setup, ResultCache* cache, Console& console,
                  Results& results) {
  const auto index = make_code_index(setup.source_root);
  const ExecContext context{
      find_installation(request.valgrind.value_or(project.config.valgrind)), *index,
      request.jobs.value_or(project.config.jobs.value_or(usable_cores())),
      [&](const Progress& now) {
        console.progress(progress_text(now.done, now.total, now.seconds_left, now.running));
      }};
  for (const Program& program : plan.programs) {
    results.conditions[program.target.name] = conditions_of(program, context.installation);
    results.notices.insert(results.notices.end(), program.notices.begin(), program.notices.end());
  }
  PlanRun(project, plan, context, setup.scratch, console, results)
      .run(cache, setup.is_work_tree(), request.fail_fast);
}

}  // namespace grindgate
