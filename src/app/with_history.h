#pragma once

#include <optional>
#include <string>

#include "app/project.h"
#include "model/verdict.h"

// The parts of a verdict that need the repository's commits.
namespace grindgate {

// Judges the drift and adds the trends. `review` is the ref that the change is meant for, if that
// is known. Without a readable history, a rule with `max_drift` is a problem.
void add_drift(Verdict& verdict, const Project& project, const Results& results,
               const std::optional<std::string>& review);

// Applies the change's "Grindgate-Accept" trailers, and sets the command that would accept the
// rest. Beside a baseline file, they accept only drift.
void add_trailers(Verdict& verdict, const Project& project, const Results& results,
                  const std::optional<std::string>& review);

}  // namespace grindgate
