#pragma once

#include <string>
#include <vector>

#include "frameworks/framework.h"

namespace grindgate {

// Returns the content of a probe library, changed so that Valgrind wraps the functions of `cases`.
// Valgrind learns what to wrap only from the names of a library's symbols, so this gives the
// probe's general wrapper one more name for each function. Throws an Error if the probe has no such
// wrapper.
std::string with_case_wrappers(std::string probe, const std::vector<Case>& cases);

}  // namespace grindgate
