#include "app/changes.h"

#include <algorithm>
#include <cctype>

#include "os/child.h"
#include "util/error.h"
#include "util/glob.h"
#include "vcs/commits.h"

namespace grindgate {
namespace {

std::vector<std::string> identifiers_in(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace

std::optional<SourceDiff> diff_since_baseline(const Repository& repository, const Project& project,
                                              const std::optional<std::string>& review) {
  if (!project.baseline) return std::nullopt;
  std::string commit = project.baseline->commit;
  if (commit.empty() && review) commit = repository.merge_base(*review);
  if (commit.empty()) commit = repository.last_change(project.baseline_path);
  return commit.empty() ? std::nullopt : repository.diff_since(commit);
}

std::vector<AcceptTrailer> trailers_of_change(const Project& project) {
  if (!project.baseline_is_base || !project.baseline || project.baseline->commit.empty()) return {};
  try {
    return accept_trailers(Repository("."), project.baseline->commit, "HEAD");
  } catch (const Error&) {
    if (DeferredInterrupts::is_pending()) throw;
    return {};
  }
}

ChangedFiles::ChangedFiles(const std::filesystem::path& root, const std::vector<std::string>& files)
    : files_(files.begin(), files.end()) {
  constexpr std::size_t largest_source = 4 << 20;
  static const std::vector<std::string> sources = {"*.[chCH]", "*.[ch][ch]", "*.[chit]pp",
                                                   "*.[ch]xx", "*.in[cl]"};
  for (const std::string& file : files) {
    std::error_code absent;
    if (!glob_match_any(sources, file) || file_size(root / file, absent) > largest_source) continue;
    const auto words = identifiers_in(read_file(root / file));
    words_.emplace_back(words.begin(), words.end());
  }
}

// Whether one file has the last two parts of a name, such as a method and its class.
bool ChangedFiles::mention(const std::string& name) const {
  std::vector<std::string> parts = identifiers_in(name);
  if (parts.size() > 2) parts.erase(parts.begin(), parts.end() - 2);
  return !parts.empty() && name != "main" &&
         std::ranges::any_of(words_, [&](const std::set<std::string>& words) {
           return words.contains(parts.front()) && words.contains(parts.back());
         });
}

bool ChangedFiles::may_affect(const PlannedTest& test, const TestResult* entry) const {
  if (files_.empty()) return false;
  if (entry == nullptr) return true;
  const std::vector<Site>& sites = entry->attribution.sites;
  if (std::ranges::any_of(sites, [](const Site& site) { return !site.file.empty(); }))
    return std::ranges::any_of(sites, [&](const Site& site) { return files_.contains(site.file); });
  // A stored baseline has the functions' names, but not their files.
  return mention(test.test_case->name) ||
         std::ranges::any_of(sites, [&](const Site& site) { return mention(site.function); });
}

ChangedFiles changed_files(const Project& project) {
  if (!project.baseline) return {};
  try {
    const Repository repository(".");
    const auto diff = diff_since_baseline(repository, project, std::nullopt);
    return diff ? ChangedFiles(repository.root(), diff->files) : ChangedFiles();
  } catch (const Error&) {
    if (DeferredInterrupts::is_pending()) throw;
    return {};
  }
}

}  // namespace grindgate
