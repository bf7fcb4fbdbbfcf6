#include "app/publish.h"

#include <algorithm>

#include "app/changes.h"
#include "app/command_line.h"
#include "app/dropped_profiles.h"
#include "app/with_history.h"
#include "judge/acceptance.h"
#include "judge/blame.h"
#include "judge/judge.h"
#include "judge/merge_base.h"
#include "judge/review.h"
#include "model/matching.h"
#include "model/stopped_early.h"
#include "report/commands_text.h"
#include "report/reports.h"
#include "store/json.h"
#include "store/stored_results.h"

namespace grindgate {
namespace {

// A test is only seen to be renamed by a run that also covers its old id, so the command that
// reproduces its verdict must select both. Returns nothing if no test was renamed.
std::optional<Results> with_old_ids_selected(const Results& results, const Results* baseline) {
  if (baseline == nullptr) return std::nullopt;
  const Matching matching = match_tests(results, *baseline);
  std::optional<Results> edited;
  for (std::size_t i = 0; i < results.tests.size(); ++i) {
    const Match match = matching.find(results.tests[i].id);
    if (match.by != MatchedBy::profile) continue;
    if (!edited) edited = results;
    edited->tests[i].reproduce = with_filter(results.tests[i].reproduce, match.entry->id);
  }
  return edited;
}

Verdict verdict_on(const Project& project, const PublishRequest& request, const Results& results) {
  Verdict verdict =
      judge(results, project.baseline_or_null(), project.config.budgets, request.only);
  if (project.baseline && project.baseline_is_base) {
    account_for_base(verdict, results, *project.baseline, project.config.budgets);
    return verdict;
  }
  if (project.config.fail_on_improved) fail_improved(verdict);
  if (accepting_helps(verdict))
    verdict.accept_command =
        request.report.accept_command.value_or(accept_command(request.paths, request.only));
  if (project.baseline_named && !project.baseline) {
    add_problem(verdict, ExitCode::bad_input, BaselineNotFound{project.baseline_path});
  } else if (!project.baseline) {
    verdict.notices.emplace_back(NoBaselineYet{project.baseline_path});
  }
  return verdict;
}

// The baseline as it is in a commit whose config is `config`, or null if the commit has none. One
// that has to be read is kept in `storage`.
const Results* baseline_at(const Repository& repository, const std::string& commit,
                           const Project& project, const ProjectPaths& paths, const Config& config,
                           std::optional<Results>& storage) {
  if (project.baseline_is_base) return project.baseline_or_null();
  const std::filesystem::path path = baseline_path_for(paths, config, project);
  const FileVersion file = repository.file_at(commit, path);
  if (file.text) return &storage.emplace(results_from_json(*file.text, path));
  const bool moved = path != project.baseline_path;
  return file.in_git || moved ? nullptr : project.baseline_or_null();
}

// Adds the review of the edits to the gate since the merge base of `ref`. A review never changes
// the exit code, so one that cannot be made is a notice. The verdict may point into `old_baseline`.
void add_review(Verdict& verdict, const std::string& ref, const Project& project,
                const PublishRequest& request, const Results& results,
                std::optional<Results>& old_baseline) {
  try {
    const Repository repository(".");
    const std::string commit = repository.merge_base(ref);
    const Config old_config = config_at(repository, commit, project);
    const Gate before{old_config, baseline_at(repository, commit, project, request.paths,
                                              old_config, old_baseline)};
    Review review = review_edits(results, verdict, before,
                                 {project.config, project.baseline_or_null()}, request.only);
    review.base = commit.substr(0, 10);
    if (!commit.starts_with(ref)) review.base += " of " + ref;
    verdict.review = std::move(review);
  } catch (const Error& error) {
    verdict.notices.emplace_back(ReviewFailed{ref, error.what()});
  }
}

std::optional<SourceDiff> diff_for_culprits(const Project& project, const PublishRequest& request,
                                            const Results& results) {
  if (!project.baseline) return std::nullopt;
  try {
    const Repository repository(".");
    // Stored results may be of another commit than the one that is checked out.
    if (!results.commit.empty() && results.commit != repository.clean_head()) return std::nullopt;
    return diff_since_baseline(repository, project, request.report.review);
  } catch (const Error&) {
    // The diff only makes the culprits more precise.
    return std::nullopt;
  }
}

// A run that stopped at a regression has done what it was asked to. If nothing in it fails any
// more, as after an accept, the tests that it did not measure remain a problem.
void excuse_early_stop(Verdict& verdict) {
  const auto all = verdict.tests_and_setups();
  const auto* problem =
      verdict.problems.size() == 1 ? std::get_if<StoredMessage>(verdict.problems.data()) : nullptr;
  if (problem == nullptr || !is_stopped_early(problem->text) ||
      std::ranges::none_of(all, &TestVerdict::fails))
    return;
  verdict.notices.emplace_back(StoredMessage{problem->text + '.'});
  verdict.problems.clear();
  update_outcome(verdict);
}

void clear_dropped(Results& results, const Results& original, const DroppedProfiles& dropped) {
  for (const auto list : {&Results::tests, &Results::setups}) {
    for (std::size_t i = 0; i < (results.*list).size(); ++i) {
      if (dropped.contains(&(original.*list)[i])) (results.*list)[i].profiles.clear();
    }
  }
}

}  // namespace

ExitCode publish(const Project& project, const PublishRequest& request, const Results& measured,
                 OutputFolder& out, Console& console) {
  // Profiles that an earlier command left are not this one's to remove.
  const KeepProfiles keep =
      out.keeps_profiles() ? KeepProfiles::all
                           : request.report.keep_profiles.value_or(project.config.keep_profiles);
  const Results* base = project.baseline_is_base ? project.baseline_or_null() : nullptr;
  auto edited = with_old_ids_selected(measured, project.baseline_or_null());
  if (!edited && keep != KeepProfiles::all) edited = measured;
  const Results& results = edited ? *edited : measured;
  Verdict verdict = verdict_on(project, request, results);
  if (std::string text = reuse_text(results, base); !text.empty())
    verdict.notices.emplace_back(StoredMessage{std::move(text)});
  std::optional<Results> old_baseline;
  if (request.report.review)
    add_review(verdict, *request.report.review, project, request, results, old_baseline);
  add_drift(verdict, project, results, request.report.review);
  add_trailers(verdict, project, results, request.report.review);
  excuse_early_stop(verdict);

  // The reports still show the details of the profiles that are dropped, but do not link to them.
  const DroppedProfiles dropped = profiles_to_drop(keep, verdict, results, base);
  if (edited) clear_dropped(*edited, results, dropped);
  const auto details = [&](const TestResult& test) -> std::optional<Detail> {
    try {
      const auto folder = dropped.find(&test);
      if (folder == dropped.end()) return load_detail(out.path(), test);
      auto detail = load_detail(out.path(), {.profiles = folder->second});
      if (detail) detail->files.clear();
      return detail;
    } catch (const Error&) {
      // The verdict does not depend on the details, so a damaged file only costs its charts.
      return std::nullopt;
    }
  };
  const bool has_moved = verdict.count(TestState::unchanged) < verdict.tests.size();
  const auto diff = has_moved ? diff_for_culprits(project, request, results) : std::nullopt;
  if (diff) explain_with_sources(verdict, *diff);
  if (!out.keeps_results()) out.write(results_name, results_to_json(results));
  for (const ReportFormat& format : report_formats())
    out.write(format.file,
              format.write({verdict, details, request.paths.out, diff ? &*diff : nullptr}));
  if (base != nullptr && !dropped.empty()) {
    Results stored = *base;
    clear_dropped(stored, *base, dropped);
    out.write(base_name, results_to_json(stored));
  }
  std::set<std::string> folders;
  for (const auto& [test, folder] : dropped) folders.insert(folder);
  out.remove_profiles(folders);
  console.print(console_report(verdict, console.terminal(), request.paths.out));
  return verdict.exit_code;
}

}  // namespace grindgate
