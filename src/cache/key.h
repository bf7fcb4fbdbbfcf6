#pragma once

#include <string>

#include "discover/plan.h"

namespace grindgate {

// A hash of all that is known about a program's runs before they start. `conditions` are the
// program's on this machine, and `context` is what all programs of a command share.
std::string program_key(const Program& program, const Conditions& conditions,
                        const std::string& context);

// The key under which a test of that program is cached.
std::string test_key(const PlannedTest& test, const std::string& of_program);

}  // namespace grindgate
