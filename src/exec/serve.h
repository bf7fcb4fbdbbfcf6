#pragma once

#include "exec/valgrind_session.h"
#include "exec/worker.h"

namespace grindgate {

// Passes the session's messages to the worker, and the worker's answers back, until the session has
// ended. A test, set-up or tear-down that takes longer than the target's timeout is killed.
void serve(ValgrindSession& session, Worker& worker);

}  // namespace grindgate
