#pragma once

#include <map>
#include <string>

#include "model/config.h"
#include "model/verdict.h"

namespace grindgate {

// The folders of profiles that do not stay, by the test that had them.
using DroppedProfiles = std::map<const TestResult*, std::string>;

// The profiles that `keep` does not keep, of the judged results and of their merge base, which may
// be null.
DroppedProfiles profiles_to_drop(KeepProfiles keep, const Verdict& verdict, const Results& results,
                                 const Results* base);

}  // namespace grindgate
