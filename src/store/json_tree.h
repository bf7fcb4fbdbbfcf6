#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace grindgate {

using Json = nlohmann::json;

inline constexpr int results_format = 1;

// Parses a file of ours, and checks its "format". Each object in its "tests" goes to `take_test`
// and is left out of the tree, which would otherwise be ten times the file's size. The Errors that
// it throws do not name the file.
Json parse_stored(std::string_view text, const std::function<void(const Json&)>& take_test = {});

}  // namespace grindgate
