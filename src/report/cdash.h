#pragma once

#include <string>

#include "model/results.h"

namespace grindgate {

// Each metric over all measured tests, in the form that CTest passes on to CDash.
std::string cdash_measurements(const Results& results);

}  // namespace grindgate
