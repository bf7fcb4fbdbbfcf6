#pragma once

#include <string_view>

namespace grindgate {

// `plain` is a bare number, and `count` one with a multiple such as k or M.
enum class Dimension { plain, count, bytes, percent, points, seconds };

struct Quantity {
  double value = 0;  // finite and not negative; in ones, bytes, percent, points or seconds
  Dimension dimension = Dimension::plain;
};

// Reads "2 MiB", "1.5G", "2_097_152", "2e6", "+5 %", "0.5pp" or "10 min". MB is 10^6 and MiB 2^20.
// Anything else, or anything ambiguous, throws an Error that quotes `text`.
Quantity parse_quantity(std::string_view text);

}  // namespace grindgate
