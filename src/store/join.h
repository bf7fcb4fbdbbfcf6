#pragma once

#include <string>
#include <vector>

#include "model/results.h"

namespace grindgate {

struct Part {
  std::string file;
  Results results;
};

struct Joined {
  Results results;
  std::vector<std::string> errors;  // why the parts are not one whole; also in results.problems
};

// Joins all the shards of one plan, or unsharded runs that have no test in common.
Joined join_results(std::vector<Part> parts);

}  // namespace grindgate
