#pragma once

#include <filesystem>
#include <functional>

#include "exec/queue.h"

namespace grindgate {

// Reads a passed test's figures from the session into the job.
using Reader = std::function<void(const Session&, Job&)>;

// Starts Valgrind once, and runs as many of the lane's jobs in it as its level allows.
void serve(const Installation& installation, Queue& queue, const Assignment& assignment,
           const Reader& read);

}  // namespace grindgate
