#include "app/review.h"

#include "judge/review.h"
#include "store/json.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// A file as it is in a commit.
struct EarlierFile {
  bool in_git = false;  // there or now
  std::optional<std::string> text;
};

EarlierFile earlier_file(const Repository& repository, const std::string& commit,
                         const fs::path& path) {
  const auto way = repository.inside(path);
  if (!way) return {};
  auto text = repository.file_at(commit, *way);
  return {text || repository.tracks(*way), std::move(text)};
}

// Null where the commit has none.
const Results* baseline_at(const Repository& repository, const std::string& commit,
                           const Project& project, const Options& options, const Config& then,
                           std::optional<Results>& home) {
  if (project.baseline_is_base) return project.baseline_or_null();
  const fs::path path = baseline_path_for(options, then, project.config_path);
  const EarlierFile file = earlier_file(repository, commit, path);
  if (file.text) return &home.emplace(results_from_json(*file.text, path));
  const bool moved = path != project.baseline_path;
  return file.in_git || moved ? nullptr : project.baseline_or_null();
}

}  // namespace

Config settings_at(const Repository& repository, const std::string& commit,
                   const Project& project) {
  const fs::path path = project.config_path.empty() ? "grindgate.yml" : project.config_path;
  const EarlierFile file = earlier_file(repository, commit, path);
  if (!file.in_git) return project.config;
  return settings_from(file.text.value_or(""), path);
}

void add_review(Verdict& verdict, const Project& project, const Options& options,
                const Results& results, const std::vector<std::string>& only,
                std::optional<Results>& old_baseline) {
  const auto& ref = options.review ? options.review : options.against;
  if (!ref) return;
  try {
    const Repository repository(".");
    const std::string commit = repository.merge_base(*ref);
    const Config then = settings_at(repository, commit, project);
    const Gate before{then, baseline_at(repository, commit, project, options, then, old_baseline)};
    Review review =
        review_edits(results, verdict, before, {project.config, project.baseline_or_null()}, only);
    review.base = commit.substr(0, 10);
    if (!commit.starts_with(*ref)) review.base += " of " + *ref;
    verdict.review = std::move(review);
  } catch (const Error& error) {
    verdict.notices.emplace_back(ReviewFailed{*ref, error.what()});
  }
}

}  // namespace grindgate
