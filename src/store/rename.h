#pragma once

#include <string>

#include "model/acceptance.h"

namespace grindgate {

// Gives a baseline's entry another id, or all the entries of a target another target, and keeps
// their figures. Refuses a name that has no entry, an id that has one already, and to leave a
// target with entries from two sets of settings.
Acceptance rename_entries(const Results& baseline, const std::string& from, const std::string& to);

}  // namespace grindgate
