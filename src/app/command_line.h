#pragma once

#include <string>
#include <vector>

#include "app/requests.h"

namespace grindgate {

// Shell commands that the reports offer to the user.

// Measures one test of the request again. `binary` is the one that the test came from, if the
// request names binaries.
std::string reproduce_command(const RunRequest& request, const std::string& id,
                              const std::optional<std::string>& binary);
// Makes such a command select another id too.
std::string with_filter(const std::string& command, const std::string& id);
// Runs the gate that `init` has set up.
std::string gate_command(const InitRequest& request);
std::string audit_command(const ProjectPaths& paths);
// Accepts the changed tests that match one of the patterns, or all of them if there is none.
std::string accept_command(const ProjectPaths& paths, const std::vector<std::string>& patterns);

}  // namespace grindgate
