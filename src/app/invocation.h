#pragma once

#include <filesystem>

#include "model/config.h"
#include "model/results.h"
#include "model/test_request.h"

namespace grindgate {

// Adds to each target's context a digest of how the config and the request run it: its command,
// environment, sizes, tools and options. The digest is the same wherever the repository, whose root
// is `root`, is checked out. Without it, a record could pass for the base of a different run.
void add_invocations(Results& results, const Config& config, const TestRequest& request,
                     const std::filesystem::path& root);

// Both are empty outside a repository, or without git.
struct WorkTree {
  std::filesystem::path root;
  std::string commit;  // also empty if there are uncommitted changes
};
WorkTree find_work_tree();

// Gives the results what recording them needs: the invocations, and the commit, unless HEAD has
// moved since `before` was found.
void mark_as_measured_in(const WorkTree& before, Results& results, const Config& config,
                         const TestRequest& request);

}  // namespace grindgate
