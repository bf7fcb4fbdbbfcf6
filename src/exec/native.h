#pragma once

#include <string>

#include "exec/queue.h"

namespace grindgate {

// Runs the test of a job that failed once without Valgrind, in the same kind of sandbox. Returns
// whether it passes there.
bool passes_natively(const Job& job);

// The job's cause, with what the native run showed.
std::string with_native_result(const Job& job, bool passed);

}  // namespace grindgate
