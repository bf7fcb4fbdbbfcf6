#include "app/with_history.h"

#include <map>
#include <set>

#include "history/exchange.h"
#include "history/format.h"
#include "history/timeline.h"
#include "judge/acceptance.h"
#include "judge/drift.h"
#include "judge/judge.h"
#include "model/test_id.h"
#include "os/child.h"
#include "util/text.h"
#include "vcs/commits.h"

namespace grindgate {
namespace {

std::string commit_before_change(const Repository& repository, const Project& project,
                                 const std::optional<std::string>& review) {
  if (project.baseline && !project.baseline->commit.empty()) return project.baseline->commit;
  return review ? repository.merge_base(*review) : repository.commit_named("HEAD");
}

// Reads the history of each test of the verdict, under its present id. A parameterised case is
// followed by its parameter, since a new value in the list gives the later ones other ids.
History history_of(const Verdict& verdict, const Results& results, const Records& records,
                   const CommitRange& range) {
  using Key = std::pair<std::string, std::string>;
  std::multimap<Key, const TestVerdict*> by_parameter;
  std::map<std::string, std::string> by_id;
  std::set<std::string> groups;
  for (const TestVerdict* test : verdict.tests_and_setups()) {
    const TestResult* before = test->baseline != nullptr ? test->baseline : test->result;
    if (before == nullptr || test->result == nullptr) continue;
    groups.insert(group_of(before->id));
    by_parameter.emplace(Key(group_of(before->id), parameter_digest(*before)), test);
  }
  for (const auto& [key, test] : by_parameter) {
    if (key.second.empty() || by_parameter.count(key) > 1)
      by_id[test->baseline != nullptr ? test->baseline->id : test->id] = test->id;
  }
  const auto test_of = [&](const std::string& id, std::string_view parameter) {
    const Key key(group_of(id), parameter);
    if (!parameter.empty() && by_parameter.count(key) == 1)
      return by_parameter.find(key)->second->id;
    return by_id.contains(id) ? by_id.at(id) : "";
  };
  const auto wants = [&](const std::string& id) { return groups.contains(group_of(id)); };
  return read_history(records, {range, wants, &results, test_of});
}

// Returns why there is nothing to count drift from, or an empty text.
std::string judge_with_history(Verdict& verdict, const Repository& repository,
                               const Project& project, const Results& results,
                               const std::optional<std::string>& review, bool is_required) {
  const Records records(repository);
  if (records.tip().empty())
    return "the repository has no history; \"grindgate record\" starts one";
  const std::string& since = project.config.drift_since;
  const std::string newest = commit_before_change(repository, project, review);
  // Until the first tag that matches, drift counts from the first record.
  const std::string oldest = resolve_since(repository, since, newest).value_or("");
  const History history = history_of(verdict, results, records, {newest, oldest});
  // A merge base that was just measured needs no record to be where drift starts.
  const bool starts_at_base = project.baseline_is_base && history.commits.size() == 1;
  if (history.recorded == 0 && !starts_at_base) {
    return fmt::format(
        "no commit from {} to {} has a record; \"grindgate record --backfill\" adds them", since,
        newest.substr(0, 10));
  }
  std::size_t first = history.commits.size();
  for (const TestHistory& test : history.tests)
    first = std::min<std::size_t>(first, test.points.front().commit);
  if (is_required && !oldest.empty() && first > 0 && first < history.commits.size())
    verdict.notices.emplace_back(DriftCountedFrom{since, history.commits[first].commit});
  judge_drift(verdict, results, project.config.budgets, {history, since, project.baseline_is_base});
  return "";
}

std::string trailer_command(const std::vector<std::string>& patterns) {
  std::vector<std::string> command = {"git", "commit", "--allow-empty", "-m",
                                      "Accept the new costs"};
  for (const std::string& pattern : patterns)
    command.insert(command.end(), {"--trailer", "Grindgate-Accept: " + pattern});
  return shell_command(command);
}

}  // namespace

void add_drift(Verdict& verdict, const Project& project, const Results& results,
               const std::optional<std::string>& review) {
  const bool is_required = limits_drift(verdict, project.config.budgets);
  bool has_repository = false;
  try {
    const Repository repository(".");
    has_repository = true;
    const auto judge = [&] {
      return judge_with_history(verdict, repository, project, results, review, is_required);
    };
    std::string lack = judge();
    if (!is_required || lack.empty()) return;
    if (repository.has_origin() && fetch_history(repository)) lack = judge();
    if (!lack.empty()) throw refusal("{}", lack);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    if (is_required) {
      add_problem(verdict, ExitCode::not_measured, DriftNotChecked{error.what()});
    } else if (has_repository) {
      verdict.notices.emplace_back(HistoryUnreadable{error.what()});
    }
  }
}

void add_trailers(Verdict& verdict, const Project& project, const Results& results,
                  const std::optional<std::string>& review) {
  constexpr std::size_t most_in_command = 30;
  const auto scope = project.baseline_is_base ? TrailerScope::all : TrailerScope::drift;
  if (scope == TrailerScope::all ? !project.baseline || project.baseline->commit.empty()
                                 : trailers_needed(verdict, scope).empty())
    return;
  try {
    const Repository repository(".");
    const std::string base = commit_before_change(repository, project, review);
    const auto trailers =
        accept_trailers(repository, base, results.commit.empty() ? "HEAD" : results.commit);
    apply_trailers(verdict, results, trailers, base.substr(0, 10), scope);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    if (!trailers_needed(verdict, scope).empty())
      verdict.notices.emplace_back(TrailersUnreadable{error.what()});
  }
  auto needed = trailers_needed(verdict, scope);
  if (needed.size() > most_in_command) needed = {"*"};
  if (!needed.empty()) verdict.accept_command = trailer_command(needed);
}

}  // namespace grindgate
