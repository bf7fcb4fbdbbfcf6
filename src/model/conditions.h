#pragma once

#include <map>
#include <string>
#include <vector>

namespace grindgate {

// How one half of Conditions changed, a phrase for each key: `LL was "a" and is now "b"`.
std::vector<std::string> differences(const std::map<std::string, std::string>& before,
                                     const std::map<std::string, std::string>& after);

}  // namespace grindgate
