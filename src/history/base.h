#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/results.h"

// Decides whether a record can stand in for building and measuring the merge base. `head` has the
// conditions and the selection of the run that is to be compared with it.
namespace grindgate {

// Returns nothing if the record has the conditions of every target that the two share, covers all
// that the run selects, and has no failed test among those. `record` may be only an outline.
std::optional<std::string> why_not_base(const Results& record, const Results& head);

// The targets that only `head` has, and those that only the record has although `head` would select
// them.
std::vector<std::string> added_targets(const Results& record, const Results& head);
std::vector<std::string> lost_targets(const Results& record, const Results& head);

// The part of the record that measuring the merge base would have given.
Results selected_part(Results record, const Results& head);

}  // namespace grindgate
