#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/project.h"
#include "model/verdict.h"
#include "vcs/git.h"

namespace grindgate {

// The settings of the project's config as it is in a commit. A config that git does not track, such
// as a generated one, counts as unchanged.
Config settings_at(const Repository& repository, const std::string& commit, const Project& project);

// With --review or --against, adds the review of edits since the merge base. A review never changes
// the verdict, so one that cannot be made is a notice. The verdict may point into `old_baseline`.
void add_review(Verdict& verdict, const Project& project, const Options& options,
                const Results& results, const std::vector<std::string>& only,
                std::optional<Results>& old_baseline);

}  // namespace grindgate
