#include "exec/measure.h"

#include <gnu/libc-version.h>

#include <algorithm>
#include <future>
#include <map>

#include "exec/kept_profiles.h"
#include "exec/left_files.h"
#include "exec/native.h"
#include "exec/queue.h"
#include "exec/serve.h"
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

void run_session(const ExecContext& context, Queue& queue, const Assignment& assignment,
                 KeptProfiles& kept) {
  const Case wanted = assignment.job != nullptr ? *assignment.job->test->test_case : Case{};
  ValgrindSession session(context.installation, plan_for(assignment), wanted, context.index, kept);
  Worker worker(queue, assignment, session);
  serve(session, worker);
}

}  // namespace

Conditions conditions_of(const Program& program, const Installation& installation) {
  Conditions conditions = program.conditions;
  conditions.settings["architecture"] = "x86-64";
  conditions.toolchain["valgrind"] = installation.valgrind_version;
  conditions.toolchain.emplace("libc", std::string("glibc ") + gnu_get_libc_version());
  // Valgrind emulates one of a few CPU models, and picks it by this feature of the real CPU.
  conditions.toolchain["cpu"] = __builtin_cpu_supports("avx2") ? "with AVX2" : "without AVX2";
  return conditions;
}

Measured measure(const std::vector<PlannedTest>& tests, const ExecContext& context,
                 const std::filesystem::path& folder) {
  const FileTime start = file_time_now();
  KeptProfiles kept(folder);
  Queue queue(tests, context.jobs, context.on_progress);
  const auto work = [&] {
    try {
      while (const auto assignment = queue.begin_session()) {
        run_session(context, queue, *assignment, kept);
        queue.end_session(*assignment);
      }
    } catch (...) {
      queue.stop();
      throw;
    }
  };
  std::vector<std::future<void>> threads;
  while (threads.size() < std::min<std::size_t>(context.jobs, queue.jobs().size()))
    threads.push_back(std::async(std::launch::async, work));
  for (auto& thread : threads) thread.get();

  std::vector<std::vector<const Job*>> jobs(tests.size());
  for (const Job& job : queue.jobs()) jobs[job.test_index].push_back(&job);
  Measured measured{{}, {queue.notices().begin(), queue.notices().end()}};
  std::map<const Program*, int> native_failures;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    TestResult& test = measured.tests.emplace_back(
        result_of(tests[i], jobs[i], native_failures[tests[i].program]));
    if (test.outcome == Outcome::measured) test.profiles = kept.folder_of(i);
    warn_of_left_files(jobs[i], start, test);
  }
  return measured;
}

}  // namespace grindgate
