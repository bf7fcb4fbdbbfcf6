#pragma once

#include <vector>

#include "exec/queue.h"
#include "os/files.h"

namespace grindgate {

// Warns of the files that a test's runs used, that changed after `start` and that still exist. Call
// it when every run has ended, since a tear-down may yet remove a file. `jobs` are the test's runs.
void warn_of_left_files(const std::vector<const Job*>& jobs, FileTime start, TestResult& test);

}  // namespace grindgate
