#pragma once

#include <string>

#include "model/verdict.h"

namespace grindgate {

// One line that gives the reason for the exit code, such as "2 of 100 tests are over budget".
std::string headline_of(const Verdict& verdict);

}  // namespace grindgate
