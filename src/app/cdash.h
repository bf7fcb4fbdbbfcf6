#pragma once

#include "model/results.h"

namespace grindgate {

// Prints each metric over all measured tests, in the form that CTest passes on to CDash. The heap's
// peak is the largest, and the rest are totals.
void print_measurements(const Results& results);

}  // namespace grindgate
