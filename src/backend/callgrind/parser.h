#pragma once

#include <istream>
#include <string>

#include "profile/call_profile.h"

namespace grindgate {

// Adds a callgrind file to `profile`, and returns the file's totals. Throws DamagedProfile for a
// file that is damaged or cut short.
EventCounts read_callgrind(std::istream& in, const std::string& name, CallProfile& profile);

}  // namespace grindgate
