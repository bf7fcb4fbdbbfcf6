#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace grindgate {

// Stands for the size in a target's command and environment, and in a budget's pattern.
inline constexpr std::string_view size_placeholder = "{n}";

inline constexpr std::size_t max_sizes = 64;
inline constexpr std::uint64_t largest_size = 1'000'000'000'000;

// Sorts the sizes of a series. Throws an Error if there are none or too many, or one is repeated.
std::vector<std::uint64_t> checked_sizes(std::vector<std::uint64_t> sizes);

// Reads a list such as "16,32,64", and checks it in the same way.
std::vector<std::uint64_t> parse_sizes(std::string_view text);

}  // namespace grindgate
