#include <algorithm>
#include <set>

#include "app/measure_commit.h"
#include "app/output.h"
#include "app/use_cases.h"
#include "history/exchange.h"
#include "history/records.h"
#include "model/selection.h"
#include "os/child.h"
#include "report/log_safe.h"
#include "util/format.h"
#include "util/text.h"
#include "vcs/commits.h"

namespace grindgate {
namespace {

std::string recorded_text(const Results& results) {
  const auto measured = std::ranges::count(results.tests, Outcome::measured, &TestResult::outcome);
  const auto failed = std::ranges::count_if(results.tests, has_error);
  return fmt::format("Recorded {} for {}{}.", counted(measured, "test"),
                     results.commit.substr(0, 10),
                     failed > 0 ? fmt::format(", and that {} could not be measured", failed) : "");
}

void record_last_results(const Repository& repository, const ResultsRequest& request,
                         Console& console) {
  StoredResults stored = load_and_announce(request, console);
  // Joining would call a lone shard incomplete, which says less.
  if (stored.parts.size() == 1) check_recordable(stored.parts[0].results);
  const Results results = join_stored(std::move(stored)).results;
  check_recordable(results);
  if (const std::string head = repository.commit_named("HEAD"); results.commit != head) {
    throw bad_input(
        "these results are of {}, and HEAD is {}; build, and run \"grindgate run\" again",
        clean_line(results.commit.substr(0, 10)), head.substr(0, 10));
  }
  add_record(repository, results);
  console.print(recorded_text(results) + '\n');
}

// The commits of "A..B", newest first.
std::vector<HistoryCommit> backfill_commits(const Repository& repository,
                                            const std::string& range) {
  const std::size_t dots = range.find("..");
  if (dots == std::string::npos || dots == 0 || contains(range, "..."))
    throw bad_input("--backfill {}: give a range, such as HEAD~20..HEAD or v1.0..main", range);
  const std::string newest = range.substr(dots + 2);
  auto commits = first_parents(
      repository, {.newest = newest.empty() ? "HEAD" : newest, .oldest = range.substr(0, dots)});
  std::ranges::reverse(commits);
  commits.pop_back();
  if (commits.empty()) throw bad_input("--backfill {}: that range has no commits", range);
  return commits;
}

ExitCode backfill(const Repository& repository, const ProjectPaths& paths,
                  const BackfillRequest& request, Console& console) {
  const Project project = load_config(paths);
  const std::vector<HistoryCommit> commits = backfill_commits(repository, request.range);
  std::vector<std::string> ids(commits.size());
  std::ranges::transform(commits, ids.begin(), &HistoryCommit::commit);
  const auto existing = Records(repository).of(ids);
  // Only a build shows the conditions, and so which records are of this kind. The commits without
  // any record therefore come first.
  std::vector<std::size_t> order(commits.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return !existing[i].empty(); });
  const auto unrecorded = static_cast<std::size_t>(
      std::ranges::count_if(existing, [](const auto& records) { return records.empty(); }));

  std::set<std::string> keys;
  std::size_t built = 0;
  std::vector<std::string> passed_over;
  const Stopwatch watch;
  for (const std::size_t i : order) {
    if (std::ranges::any_of(existing[i], [&](const Record& one) { return keys.contains(one.key); }))
      continue;
    const std::string name = ids[i].substr(0, 10);
    const std::string left =
        built == 0 || built >= unrecorded
            ? ""
            : fmt::format(", about {} left",
                          format_seconds(watch.seconds() / static_cast<double>(built) *
                                         static_cast<double>(unrecorded - built)));
    ++built;
    console.log(log_safe(fmt::format("Building {} ({} of {}{}): {}", name, built,
                                     std::max(built, unrecorded), left, commits[i].subject)));
    const Results results = measure_for_history(repository, ids[i], request.build_command, project,
                                                request.measure, console);
    try {
      check_recordable(results);
    } catch (const Error& error) {
      console.log(log_safe(fmt::format("Passed over {}, since {}", name, error.what())));
      passed_over.push_back(name);
      continue;
    }
    add_record(repository, results);
    keys.insert(record_key(results));
    console.log(recorded_text(results));
  }
  console.print(fmt::format("Recorded {} of {}; {} had been recorded before.\n",
                            built - passed_over.size(), counted(commits.size(), "commit"),
                            commits.size() - built));
  if (!passed_over.empty())
    console.print(
        fmt::format("These could not be built or measured: {}\n", join(passed_over, " ")));
  return keys.empty() ? ExitCode::not_measured : ExitCode::passed;
}

}  // namespace

ExitCode record_results(const RecordRequest& request, Console& console) {
  const DeferredInterrupts interrupts;
  const Repository repository(".");
  ExitCode code = ExitCode::passed;
  if (request.fetch) {
    console.print(fetch_history(repository)
                      ? fmt::format("Fetched the history; there are now {}.\n",
                                    counted(Records(repository).trees().size(), "record"))
                      : "Origin has no history yet.\n");
  }
  if (request.backfill) {
    code = backfill(repository, request.results.paths, *request.backfill, console);
  } else if (!request.fetch) {
    record_last_results(repository, request.results, console);
  }
  if (request.push)
    console.print(push_history(repository) ? "Pushed the history to origin.\n"
                                           : "There was nothing to push.\n");
  return code;
}

}  // namespace grindgate
