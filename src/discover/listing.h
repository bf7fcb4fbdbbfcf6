#pragma once

#include <vector>

#include "discover/binary.h"
#include "discover/program.h"

namespace grindgate {

// The cases of a program that has a framework. No case is run. Throws an Error if the program does
// not list any.
std::vector<Case> list_cases(const Program& program, const Binary& binary);

}  // namespace grindgate
