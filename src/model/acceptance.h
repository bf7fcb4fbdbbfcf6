#pragma once

#include <string>
#include <vector>

#include "model/results.h"

namespace grindgate {

// A new baseline, and the ids that show how it differs from the old one.
struct Acceptance {
  Results baseline;
  std::vector<std::string> added;
  std::vector<std::string> updated;
  std::vector<std::string> dropped;
  std::vector<std::string> unchanged;
  std::vector<std::string> passed_over;  // not measured, so any entry stays as it was
};

}  // namespace grindgate
