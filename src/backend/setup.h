#pragma once

// A program's set-up is measured as a whole run that skips the tests. Much of that run is the
// framework's own work, such as registering tests, which grows with every test that is added. These
// functions leave only the project's code and the libraries that it calls.

#include <vector>

#include "backend/run.h"
#include "profile/call_profile.h"
#include "profile/code_index.h"

namespace grindgate {

// Removes the framework's instructions and calls. What the libraries did for the framework stays in
// the profile, but no function of the project is charged with it.
void remove_framework_calls(CallProfile& profile, CodeIndex& index);

// Replaces massif's figures for the whole run with the project's part. The peak becomes the most
// bytes that the project held in any snapshot, added up over the programs that ran. Of a forked
// process, nothing counts until it calls exec.
void keep_project_heap(Figures& figures, const Target& target, const std::vector<Image>& images,
                       const ProfileFiles& files, CodeIndex& index);

}  // namespace grindgate
