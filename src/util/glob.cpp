#include "util/glob.h"

#include <fnmatch.h>

#include <algorithm>

namespace grindgate {

bool glob_match(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool glob_match_any(const std::vector<std::string>& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const auto& one) { return glob_match(one, text); });
}

bool globs_may_overlap(const std::string& a, const std::string& b) {
  const auto a_fixed = a.find_first_of("*?[\\");
  const auto b_fixed = b.find_first_of("*?[\\");
  if (a_fixed == std::string::npos) return glob_match(b, a);
  if (b_fixed == std::string::npos) return glob_match(a, b);
  const auto shared = std::min(a_fixed, b_fixed);
  return a.compare(0, shared, b, 0, shared) == 0;
}

std::string glob_escape(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (c == '*' || c == '?' || c == '[' || c == '\\') pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace grindgate
