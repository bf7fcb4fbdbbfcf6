#pragma once

#include <cstdint>
#include <optional>
#include <string>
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

// An id with the number that a series varies.
struct SizedId {
  std::string series;  // the id with "{n}" in place of the number
  std::uint64_t number = 0;
};

// The id of a test of a target with `sizes`: "load/n=16".
std::string with_size(const std::string& id, std::uint64_t size);
// The id without such an ending.
std::string without_size(const std::string& id);
// Returns nothing if the id has no such ending.
std::optional<SizedId> split_size(const std::string& id);

// Matches a glob whose one "{n}" stands for a whole number. If several numbers of the id fit, it
// takes the last. Returns nothing if the glob has no "{n}".
std::optional<SizedId> match_size(const std::string& pattern, const std::string& id);

// The glob that selects all tests of a series.
std::string glob_of_series(const std::string& series);

}  // namespace grindgate
