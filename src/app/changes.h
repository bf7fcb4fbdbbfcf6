#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/project.h"
#include "discover/plan.h"
#include "model/history.h"
#include "model/source_diff.h"

namespace grindgate {

// How the work tree differs from the code that the baseline was measured on, if that is known. A
// stored baseline names no commit, since every accept would then conflict with every other. The
// merge base of the `review` stands in for it, or else the commit that last changed the baseline.
std::optional<SourceDiff> diff_since_baseline(const Repository& repository, const Project& project,
                                              const std::optional<std::string>& review);

// The "Grindgate-Accept" trailers since the merge base, if that is compared with and they can be
// read.
std::vector<AcceptTrailer> trailers_of_change(const Project& project);

// The files that changed since the baseline. It only decides the order of the tests, so it guesses.
class ChangedFiles {
 public:
  ChangedFiles() = default;
  // `files` are relative to `root`.
  ChangedFiles(const std::filesystem::path& root, const std::vector<std::string>& files);

  // Whether the test is new, or ran code of a changed file when its `entry` was measured.
  bool may_affect(const PlannedTest& test, const TestResult* entry) const;

 private:
  bool mention(const std::string& name) const;

  std::set<std::string> files_;
  std::vector<std::set<std::string>> words_;  // of each source file
};

// No file counts as changed outside a repository, or without a baseline.
ChangedFiles changed_files(const Project& project);

}  // namespace grindgate
