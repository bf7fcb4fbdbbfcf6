#include "store/accept.h"

#include <fmt/format.h>

#include "app/commands.h"
#include "app/project.h"
#include "app/stored_results.h"
#include "judge/judge.h"
#include "model/selection.h"
#include "os/files.h"
#include "report/log_safe.h"
#include "store/json.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

Results results_to_accept(const Options& options, const Project& project) {
  StoredResults stored = load_stored(options.from, project.out);
  print_sources(stored);
  // The shard that was just run here can be accepted by itself, like a filtered run.
  if (options.from.empty()) return std::move(stored.parts[0].results);
  Joined joined = join_stored(std::move(stored));
  if (!joined.errors.empty()) throw refusal("nothing was accepted: {}", join(joined.errors, "\n"));
  return std::move(joined.results);
}

void print_ids(std::string_view label, const std::vector<std::string>& ids) {
  constexpr std::size_t most = 20;
  for (std::size_t i = 0; i < std::min(ids.size(), most); ++i)
    fmt::print("  {:<13} {}\n", label, escape_log_commands(clean_line(ids[i])));
  if (ids.size() > most)
    fmt::print("  {:<13} and {} more\n", label, format_count(ids.size() - most));
}

void print_changes(const Acceptance& done, const Project& project, const Results& results) {
  fmt::print("{}: {} added, {} updated, {} dropped, {} unchanged\n",
             clean_line(project.baseline_path.string()), format_count(done.added.size()),
             format_count(done.updated.size()), format_count(done.dropped.size()),
             format_count(done.unchanged.size()));
  print_ids("added", done.added);
  print_ids("updated", done.updated);
  print_ids("dropped", done.dropped);
  std::vector<std::string> lines;
  for (const std::string& id : done.passed_over) {
    const Outcome outcome = find_test(results, id)->outcome;
    lines.push_back(fmt::format("{} ({})", id,
                                outcome == Outcome::skipped ? "skipped; name it to drop its entry"
                                                            : name_in(outcome_names, outcome)));
  }
  print_ids("not accepted", lines);
  if (!results.problems.empty()) fmt::print("The run had problems, so no test counts as gone.\n");

  lines.clear();
  for (const auto* ids : {&done.added, &done.updated, &done.unchanged}) {
    for (const std::string& id : *ids) {
      if (over_budget(*find_test(results, id), nullptr, project.config.budgets))
        lines.push_back(id);
    }
  }
  if (!lines.empty())
    fmt::print("Accepting does not lift a ceiling; for that, edit \"max\" in the config.\n");
  print_ids("still over", lines);
}

}  // namespace

ExitCode accept_command(const Options& options) {
  const Project project = load_config(options);
  const Results results = results_to_accept(options, project);
  std::vector<std::string> patterns = options.operands;
  patterns.insert(patterns.end(), options.filters.begin(), options.filters.end());

  // The baseline is read under the lock, or two accepts at once would each lose the other's tests.
  const fs::path file = fs::weakly_canonical(fs::absolute(project.baseline_path));
  fs::create_directories(file.parent_path());
  const Descriptor lock = lock_folder(file.parent_path(), true);
  remove_temporary_files(file.parent_path());
  const bool exists = fs::exists(file);
  const std::string before = exists ? read_file(project.baseline_path) : "";
  Results baseline = exists ? results_from_json(before, project.baseline_path.string()) : Results{};

  const Acceptance done = accept_results(results, std::move(baseline), patterns);
  if (const std::string after = baseline_to_json(done.baseline); after != before)
    write_atomically(project.baseline_path, after);
  print_changes(done, project, results);
  return ExitCode::passed;
}

}  // namespace grindgate
