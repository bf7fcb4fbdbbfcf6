#pragma once

#include <string>
#include <vector>

#include "model/detail.h"
#include "model/sites.h"
#include "profile/call_profile.h"
#include "profile/code_index.h"

namespace grindgate {

// The profile's totals, without the probe's own cost.
Counters counters_of(const CallProfile& profile);

struct CallAttribution {
  std::vector<Site> sites;        // they add up to counters_of()
  std::vector<LineDetail> lines;  // the costliest, without their text
};

// Attributes each cost to the innermost project function on the stack at the time.
CallAttribution attribute_calls(const CallProfile& profile, const std::string& program,
                                CodeIndex& index);

// The costliest functions as callgrind saw them, with their callers and callees.
std::vector<FunctionDetail> function_details(const CallProfile& profile, const std::string& program,
                                             CodeIndex& index);

}  // namespace grindgate
