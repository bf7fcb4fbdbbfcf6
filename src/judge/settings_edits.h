#pragma once

#include <vector>

#include "model/config.h"
#include "model/findings.h"

namespace grindgate {

// The edits of the config that change what is measured or how. An edit at the top level is listed
// once, and not again for the targets that inherit it. `baseline` belongs to `before`, and may be
// null. It tells a target that is new from one that was measured without an entry in the config.
std::vector<TargetSettingChanged> settings_edits(const Config& before, const Config& now,
                                                 const Results* baseline);

}  // namespace grindgate
