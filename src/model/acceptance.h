#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/conditions.h"
#include "model/results.h"

namespace grindgate {

// An entry that has another id in the new baseline.
struct MovedEntry {
  std::string from;
  std::string to;
};

// A new baseline, and how it differs from the old one. The ids are of tests and of set-ups.
struct Acceptance {
  Results baseline;
  std::vector<std::string> added;
  std::vector<std::string> updated;
  std::vector<std::string> dropped;
  std::vector<std::string> unchanged;
  std::vector<std::string> passed_over;  // not measured, so any entry stays as it was
  std::vector<MovedEntry> moved;
  std::map<std::string, Counters> replaced;  // the old figures of each updated entry
  // The targets whose entries stay, because the run may only have left their programs out.
  std::vector<std::string> omitted_targets;
  std::vector<Difference> toolchain_changes;  // from the old entries to the results
  std::size_t from_other_toolchain = 0;       // the entries of the run's targets that still differ
};

}  // namespace grindgate
