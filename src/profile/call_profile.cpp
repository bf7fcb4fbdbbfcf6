#include "profile/call_profile.h"

namespace grindgate {

const std::string* CallProfile::intern(std::string_view name) {
  return &*names_.emplace(name).first;
}

CalledFunction* CallProfile::function_in(const std::string* object, const std::string* name) {
  for (auto [same, end] = by_name_.equal_range(name); same != end; ++same) {
    if (same->second->object == object) return same->second;
  }
  functions.push_back({functions.size(), object, name, intern("???")});
  return by_name_.emplace(name, &functions.back())->second;
}

}  // namespace grindgate
