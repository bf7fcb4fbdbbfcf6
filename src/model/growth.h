#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace grindgate {

// How a cost grows with the size of its input. `faster` is anything above n³, so as a limit it
// allows everything.
enum class Growth { constant, logarithmic, linear, linearithmic, quadratic, cubic, faster };
inline constexpr std::array<std::string_view, 7> growth_names = {
    "1", "log n", "n", "n log n", "n²", "n³", "more than n³"};

// The classes between which some measurements cannot decide.
struct GrowthRange {
  Growth least = Growth::constant;  // the highest class that they prove
  Growth most = Growth::constant;   // the highest class that they hint at
  // They prove only that it is above the class below `least`, as √n and n^1.5 do.
  bool is_between = false;

  bool operator==(const GrowthRange&) const = default;
};

// Reads the usual spellings, such as "n^2", "O(n²)" and "quadratic", in any case.
std::optional<Growth> parse_growth(std::string_view text);

// The class's function at `n`. That of `faster` is n⁴.
double growth_at(Growth growth, double n);

}  // namespace grindgate
