#pragma once

#include <vector>

#include "frameworks/framework.h"
#include "model/target.h"
#include "os/process.h"

namespace grindgate {

// A case for each file that the target's `inputs` match, sorted by name. Its name is the file's
// path from the config's folder, and its selector the path from the working directory, which must
// be absolute. Throws an Error for a glob that matches no file.
std::vector<Case> list_inputs(const Target& target, const Workspace& workspace);

// The target with the case's file in place of each "{input}". A target without inputs is unchanged.
Target with_input(Target target, const Case& input);

}  // namespace grindgate
