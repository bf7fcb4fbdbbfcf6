#pragma once

#include "exec/session.h"
#include "frameworks/framework.h"

namespace grindgate {

// Whether the session's test passed, ran whole and ran alone, now that its processes have ended.
CaseReport outcome_of(const Session& session, const Case& wanted, const ExitStatus& status);

}  // namespace grindgate
