#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace grindgate {

// Whether `text` matches the glob. A text always matches itself, so an id with brackets in it can
// be pasted as it is.
bool glob_match(const std::string& pattern, const std::string& text);
bool glob_match_any(const std::vector<std::string>& patterns, const std::string& text);
// False only if no text can match both.
bool globs_may_overlap(const std::string& a, const std::string& b);
// The pattern that matches only `text`.
std::string glob_escape(std::string_view text);

}  // namespace grindgate
