#pragma once

#include <string>

#include "app/console.h"
#include "app/project.h"
#include "app/requests.h"
#include "vcs/git.h"

namespace grindgate {

// Checks out a commit in a temporary folder, builds it with a shell command and measures it. The
// project's config and the request are those of the work tree, so that the results can be compared
// with the work tree's. This process's directory and environment stay as they are. The raw profiles
// go into `scratch`.
//
// A commit that cannot be built or measured gives results with a problem. Only an error in the
// request or an interrupt throws.
Results measure_commit(const Repository& repository, const std::string& commit,
                       const std::string& build_command, const Project& project,
                       const MeasureRequest& request, const std::filesystem::path& scratch,
                       Console& console);

// The same for a record or a bisection: no profile is kept, and the results have their invocations.
Results measure_for_history(const Repository& repository, const std::string& commit,
                            const std::string& build_command, const Project& project,
                            const MeasureRequest& request, Console& console);

}  // namespace grindgate
