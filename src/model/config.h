#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/budgets.h"
#include "model/target.h"

namespace grindgate {

// A config. Its paths are absolute, or relative to the current directory.
struct Config {
  Target defaults;  // for a binary that `targets` does not name; has no name or command
  // Each already holds the defaults. One with a command has a working directory, and its program
  // either has a slash or is to be looked up on PATH.
  std::vector<Target> targets;
  Budgets budgets;
  std::string baseline;  // empty unless the config names one
  std::string valgrind = "valgrind";
  int reruns = 2;
  std::optional<int> jobs;
};

}  // namespace grindgate
