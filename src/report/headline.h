#pragma once

#include <string>

#include "model/verdict.h"

namespace grindgate {

// One line that gives the reason for the exit code, such as "2 of 100 tests are over budget".
// It counts every test that the reports list, also the missing and the skipped ones.
std::string headline_of(const Verdict& verdict);

}  // namespace grindgate
