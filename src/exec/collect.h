#pragma once

#include <filesystem>

#include "backend/run.h"
#include "exec/session.h"
#include "exec/sources.h"
#include "exec/trace.h"
#include "profile/code_index.h"

namespace grindgate {

// The files that are in `folder` now.
ProfileFiles files_in(const std::filesystem::path& folder);

// Checks that every process of a test that has passed was followed, and has the tool's backend read
// the figures of those that count. Refuses figures that may be incomplete.
Figures collect(const SessionPlan& plan, const Trace& trace, const ProfileFiles& files,
                CodeIndex& index);

}  // namespace grindgate
