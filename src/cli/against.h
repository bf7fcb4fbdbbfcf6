#pragma once

#include "cli/options.h"
#include "cli/output_folder.h"
#include "cli/project.h"

namespace grindgate {

// Builds and measures the merge base of HEAD and --against in a temporary folder, and makes its
// results the project's baseline. A base that cannot be built or measured is a problem in those
// results, which the verdict takes over. With --shard, they are that shard of the base's tests.
void use_base_commit(Project& project, const Options& options, OutputFolder& out);

}  // namespace grindgate
