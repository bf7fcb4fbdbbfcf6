#pragma once

#include "profile/call_profile.h"
#include "profile/code_index.h"

namespace grindgate {

// Replaces each function's own count of system calls with the number of times that it ran the
// instruction for one. Callgrind's own count survives the zeroing at a region's start, ignores
// toggles, and can go to another thread. It is still good enough to tell a function's callers
// apart.
void recount_system_calls(CallProfile& profile, CodeIndex& index);

}  // namespace grindgate
