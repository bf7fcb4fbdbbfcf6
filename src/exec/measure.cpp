#include "exec/measure.h"

#include <gnu/libc-version.h>
#include <sys/auxv.h>

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <set>

#include "exec/kept_profiles.h"
#include "exec/left_files.h"
#include "exec/native.h"
#include "exec/queue.h"
#include "exec/serve.h"
#include "util/architecture.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

// The value of TestResult::isolation for each RunMode.
constexpr std::array<std::string_view, 4> run_mode_names = {"fork at test", "fork before main",
                                                            "process", "process"};

// Once this many of a program's failures have also failed natively, its others are not tried.
constexpr int native_failures_to_see = 5;

void add_new(std::vector<std::string>& texts, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
}

void add_figures(TestResult& test, const Job& job, SiteTotals& sites) {
  const Figures& figures = job.figures;
  test.counters.insert(figures.counters.begin(), figures.counters.end());
  sites.add(figures.sites);
  add_new(test.notes, figures.notes);
  if (!job.report.message.empty()) add_new(test.notes, {job.report.message});
  add_new(test.warnings, figures.warnings);
  for (const ProcessShare& share : figures.processes) {
    auto same = std::ranges::find(test.processes, share.process, &ProcessShare::process);
    if (same == test.processes.end()) same = test.processes.insert(same, share);
    same->counters.insert(share.counters.begin(), share.counters.end());
  }
}

// Why the job was not measured. For a failure, this runs the test natively to see if Valgrind is to
// blame. `native_failures` counts the program's tests that failed there too.
std::string cause_of(const Job& job, int& native_failures) {
  const Outcome outcome = job.report.outcome;
  const bool failed =
      outcome == Outcome::failed || outcome == Outcome::crashed || job.valgrind_crashed;
  // Without the probe, nothing would skip the tests of a set-up.
  if (!failed || job.test->program->target.region.kind == RegionKind::setup ||
      native_failures >= native_failures_to_see)
    return job.report.message;
  const bool passed = passes_natively(job);
  if (!passed) ++native_failures;
  return with_native_result(job, passed);
}

TestResult result_of(const PlannedTest& planned, const std::vector<const Job*>& jobs,
                     int& native_failures) {
  TestResult test{planned.id, Outcome::measured};
  test.parameter = planned.test_case->parameter;
  for (const Job* job : jobs) test.seconds += job->seconds;
  // The worst outcome counts. A job that is not done was dropped because another had failed.
  const Job& worst = **std::ranges::max_element(
      jobs, {}, [](const Job* job) { return job->done ? job->report.outcome : Outcome::measured; });
  test.isolation = name_in(run_mode_names, (*std::ranges::max_element(jobs, {}, &Job::mode))->mode);
  if (!worst.done || worst.report.outcome != Outcome::measured) {
    test.outcome = worst.report.outcome;
    test.cause = clean_text(cause_of(worst, native_failures));
    test.output = clean_text(worst.output);
    test.isolation = name_in(run_mode_names, worst.mode);
    return test;
  }
  SiteTotals sites("");
  for (const Job* job : jobs) add_figures(test, *job, sites);
  if (test.processes.size() < 2) test.processes.clear();
  test.attribution = attribution_of(sites.sorted());
  return test;
}

// Returns what each of the session's tests used, if `records` is set.
std::map<std::size_t, Recordings> run_session(const ExecContext& context, Queue& queue,
                                              Assignment assignment, KeptProfiles& kept,
                                              bool records) {
  // A failure is confirmed without watching, in case that was its cause.
  if (records && assignment.mode == RunMode::alone) {
    std::map<std::size_t, Recordings> tests = run_session(context, queue, assignment, kept, false);
    tests[assignment.job->test_index] = {
        std::make_shared<const Recording>(Recording{.obstacle = "passed only when it ran alone"})};
    return tests;
  }
  Recorder recorder;
  if (records) assignment.recorder = &recorder;
  if (records && assignment.job != nullptr) recorder.begin_test(assignment.job->test_index);
  const auto watch = [&](Command& command, const Sandbox& sandbox) {
    if (records) recorder.watch(command, sandbox.path());
  };
  {
    const Case wanted = assignment.job != nullptr ? *assignment.job->test->test_case : Case{};
    ValgrindSession session(context.installation, plan_for(assignment), wanted, context.index, kept,
                            watch);
    Worker worker(queue, assignment, session);
    serve(session, worker);
  }
  return recorder.finish();
}

// A job that is not done is dropped once another job of its test has failed.
bool is_finished(const std::vector<const Job*>& jobs) {
  return std::ranges::all_of(jobs, &Job::done) || std::ranges::any_of(jobs, [](const Job* job) {
           return job->done && is_failure(job->report.outcome);
         });
}

}  // namespace

Conditions conditions_of(const Program& program, const Installation& installation) {
  Conditions conditions = program.conditions;
  conditions.settings["architecture"] = own_architecture;
  conditions.toolchain["valgrind"] = installation.valgrind_version;
  conditions.toolchain.emplace("libc", std::string("glibc ") + gnu_get_libc_version());
#ifdef __aarch64__
  // Valgrind hides the CPU's model and most of its features, but libgcc picks its atomics by this.
  conditions.toolchain["cpu"] =
      (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0 ? "with LSE" : "without LSE";
#else
  // Valgrind emulates one of a few CPU models, and picks it by this feature of the real CPU.
  conditions.toolchain["cpu"] = __builtin_cpu_supports("avx2") ? "with AVX2" : "without AVX2";
#endif
  return conditions;
}

struct Measurement::State {
  std::vector<PlannedTest> tests;
  const ExecContext& context;
  KeptProfiles kept;
  bool records_inputs;
  FileTime start = file_time_now();
  Queue queue{tests, context.jobs, context.on_progress};
  std::map<std::size_t, std::vector<const Job*>> unfinished;  // the jobs, by test
  std::map<const Program*, int> native_failures;
  std::mutex mutex;  // for `recordings`
  std::map<std::size_t, Recordings> recordings;

  void work() {
    try {
      while (const auto assignment = queue.begin_session()) {
        const auto recorded = run_session(context, queue, *assignment, kept, records_inputs);
        queue.end_session(*assignment);
        const std::lock_guard lock(mutex);
        for (const auto& [test, more] : recorded)
          std::ranges::copy(more, std::back_inserter(recordings[test]));
      }
    } catch (...) {
      queue.stop();
      throw;
    }
  }

  void set_order(const Urgency& urgency) {
    queue.release();
    std::set<std::size_t> first;
    for (const auto& [i, jobs] : unfinished) {
      if (urgency.goes_first && urgency.goes_first(tests[i])) first.insert(i);
    }
    if (!first.empty()) queue.hold_all_but(first, urgency.at_any_cost);
    queue.hold_at_suspect(
        [is_suspect = urgency.is_suspect](const Job& job) {
          return is_suspect && is_suspect({.id = job.test->id,
                                           .outcome = job.report.outcome,
                                           .counters = job.figures.counters,
                                           .parameter = job.test->test_case->parameter});
        },
        urgency.at_any_cost);
  }

  FinishedTest finish(std::size_t i, const std::vector<const Job*>& jobs) {
    TestResult test = result_of(tests[i], jobs, native_failures[tests[i].program]);
    if (test.outcome == Outcome::measured) test.profiles = kept.folder_of(i);
    warn_of_left_files(jobs, start, test);
    return {i, std::move(test), std::move(recordings[i])};
  }
};

Measurement::Measurement(std::vector<PlannedTest> tests, const ExecContext& context,
                         const std::filesystem::path& folder, bool records_inputs)
    : state_(new State{std::move(tests), context, KeptProfiles(folder), records_inputs}) {
  for (const Job& job : state_->queue.jobs()) state_->unfinished[job.test_index].push_back(&job);
}

Measurement::~Measurement() = default;

std::vector<FinishedTest> Measurement::run(const Urgency& urgency) {
  State& state = *state_;
  state.set_order(urgency);
  std::vector<std::future<void>> threads;
  while (threads.size() < std::min<std::size_t>(state.context.jobs, state.queue.jobs().size()))
    threads.push_back(std::async(std::launch::async, [&] { state.work(); }));
  for (auto& thread : threads) thread.get();

  const bool is_last = !state.queue.holds_jobs();
  std::vector<FinishedTest> finished;
  for (const auto& [i, jobs] : state.unfinished) {
    if (is_last || is_finished(jobs)) finished.push_back(state.finish(i, jobs));
  }
  for (const FinishedTest& test : finished) state.unfinished.erase(test.index);
  return finished;
}

std::vector<std::string> Measurement::notices() const {
  return {state_->queue.notices().begin(), state_->queue.notices().end()};
}

Measured measure(const std::vector<PlannedTest>& tests, const ExecContext& context,
                 const std::filesystem::path& folder) {
  Measurement measurement(tests, context, folder, false);
  Measured measured;
  for (FinishedTest& test : measurement.run({})) measured.tests.push_back(std::move(test.result));
  measured.notices = measurement.notices();
  return measured;
}

}  // namespace grindgate
