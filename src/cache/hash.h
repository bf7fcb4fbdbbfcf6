#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace grindgate {

// A hash is this many hexadecimal digits of XXH3.
inline constexpr std::size_t hash_size = 32;

std::string hash_of(std::string_view bytes);
// Nothing if the file cannot be read to its end, or is longer than `limit`.
std::optional<std::string> hash_of_file(const std::string& path, std::size_t limit);

// Appends a field, in such a way that different lists of fields never give the same text.
void add_field(std::string& text, std::string_view field);
// Removes the first field. Throws an Error if there is no whole one.
std::string_view take_field(std::string_view& text);

}  // namespace grindgate
