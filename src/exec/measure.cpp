#include "exec/measure.h"

#include <gnu/libc-version.h>

#include <algorithm>
#include <fstream>
#include <future>

#include "exec/worker.h"
#include "store/json.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::array<std::string_view, 4> level_names = {"fork at test", "fork before main",
                                                         "process", "process"};

// Each tool fills in its own part, so the other's waits on disk and not in memory.
void store_detail(Detail detail, Tool tool, const std::filesystem::path& file) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Detail other = exists(file) ? detail_from_json(read_file(file), file) : Detail{};
  std::erase_if(other.files, [&](const std::string& name) {
    return name.starts_with(name_in(tool_names, tool));
  });
  Detail& calls = tool == Tool::callgrind ? detail : other;
  Detail& heap = tool == Tool::callgrind ? other : detail;
  heap.functions = std::move(calls.functions);
  heap.lines = std::move(calls.lines);
  heap.files.insert(heap.files.begin(), calls.files.begin(), calls.files.end());
  if (!(std::ofstream(file) << detail_to_json(heap)).flush())
    throw refusal("cannot write {}: {}", file.string(), last_error());
}

void add_figures(TestResult& test, const Job& job, SiteTotals& sites) {
  const Figures& figures = job.figures;
  test.counters.insert(figures.counters.begin(), figures.counters.end());
  sites.add(figures.sites);
  std::vector<std::string> notes = figures.notes;
  if (!job.report.message.empty()) notes.push_back(job.report.message);
  for (const std::string& note : notes) {
    if (std::ranges::count(test.notes, note) == 0) test.notes.push_back(note);
  }
  for (const ProcessShare& share : figures.processes) {
    auto same = std::ranges::find(test.processes, share.process, &ProcessShare::process);
    if (same == test.processes.end()) same = test.processes.insert(same, share);
    same->counters.insert(share.counters.begin(), share.counters.end());
  }
}

TestResult result_of(const PlannedTest& planned, const std::vector<const Job*>& jobs) {
  TestResult test{planned.id, Outcome::measured};
  for (const Job* job : jobs) test.seconds += job->seconds;
  // The worst outcome counts. A job that is not done was dropped because the other had failed.
  const Job& worst = **std::ranges::max_element(
      jobs, {}, [](const Job* job) { return job->done ? job->report.outcome : Outcome::measured; });
  test.isolation = name_in(level_names, (*std::ranges::max_element(jobs, {}, &Job::level))->level);
  if (!worst.done || worst.report.outcome != Outcome::measured) {
    test.outcome = worst.report.outcome;
    test.cause = clean_text(worst.report.message);
    test.output = clean_text(worst.output);
    test.isolation = name_in(level_names, worst.level);
    return test;
  }
  SiteTotals sites("");
  for (const Job* job : jobs) add_figures(test, *job, sites);
  if (test.processes.size() < 2) test.processes.clear();
  test.attribution = largest_sites({sites.sorted()}, result_site_bytes);
  return test;
}

}  // namespace

Conditions conditions_of(const Program& program, const Installation& installation) {
  Conditions conditions = program.conditions;
  conditions.settings["architecture"] = "x86-64";
  conditions.toolchain["valgrind"] = installation.valgrind_version;
  conditions.toolchain["libc"] = std::string("glibc ") + gnu_get_libc_version();
  // Valgrind shows the program one of a few made-up CPUs, by this feature.
  conditions.toolchain["cpu"] = __builtin_cpu_supports("avx2") ? "with AVX2" : "without AVX2";
  return conditions;
}

Measured measure(const std::vector<PlannedTest>& tests, const ExecContext& context,
                 const std::filesystem::path& folder) {
  const auto folder_of = [&](std::size_t test) { return folder / std::to_string(test); };
  const Reader read = [&](const Session& session, Job& job) {
    create_directories(folder_of(job.test_index));
    Detail detail;
    job.figures = collect(session, context.index, folder_of(job.test_index), detail);
    store_detail(std::move(detail), job.tool, folder_of(job.test_index) / "detail.json");
  };
  Queue queue(tests, context.jobs, context.on_progress);
  const auto work = [&] {
    try {
      while (const auto assignment = queue.begin_session()) {
        serve(context.installation, queue, *assignment, read);
        queue.end_session(*assignment);
      }
    } catch (...) {
      queue.stop();
      throw;
    }
  };
  std::vector<std::future<void>> workers;
  while (workers.size() < std::min<std::size_t>(context.jobs, queue.jobs().size()))
    workers.push_back(std::async(std::launch::async, work));
  for (auto& worker : workers) worker.get();

  std::vector<std::vector<const Job*>> jobs(tests.size());
  for (const Job& job : queue.jobs()) jobs[job.test_index].push_back(&job);
  Measured measured{{}, {queue.notices().begin(), queue.notices().end()}};
  for (std::size_t i = 0; i < tests.size(); ++i) {
    TestResult& test = measured.tests.emplace_back(result_of(tests[i], jobs[i]));
    if (test.outcome == Outcome::measured) test.profiles = folder_of(i);
  }
  return measured;
}

}  // namespace grindgate
