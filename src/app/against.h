#pragma once

#include "app/options.h"
#include "app/output_folder.h"
#include "app/project.h"
#include "app/stored_results.h"

namespace grindgate {

// Builds and measures the merge base of HEAD and --against in a temporary folder, and makes its
// results the project's baseline. A base that cannot be built or measured is a problem in those
// results, which the verdict takes over. With --shard, they are that shard of the base's tests.
void use_base_commit(Project& project, const Options& options, OutputFolder& out);

// Where the stored results come from runs with --against, and --baseline names no other, makes the
// base's results that lie beside them the project's baseline.
void use_stored_base(Project& project, const Options& options, const StoredResults& stored,
                     OutputFolder& out);

}  // namespace grindgate
