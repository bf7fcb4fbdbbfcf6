#include "model/growth.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "util/text.h"

namespace grindgate {

std::optional<Growth> parse_growth(std::string_view text) {
  static constexpr std::array<std::string_view, 6> spellings = {
      "1 constant",
      "logn lgn log2n logarithmic",
      "n linear",
      "nlogn n*logn n·logn nlgn nlog2n linearithmic",
      "n^2 n² n**2 n*n n2 quadratic",
      "n^3 n³ n**3 n*n*n n3 cubic"};
  std::string word = lower_case(text);
  std::erase(word, ' ');
  if (word.starts_with("o(") && word.ends_with(')')) word = word.substr(2, word.size() - 3);
  if (word.ends_with("(n)")) word.replace(word.size() - 3, 3, "n");
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    if (std::ranges::count(split(spellings[i], ' '), word) > 0) return static_cast<Growth>(i);
  }
  return std::nullopt;
}

double growth_at(Growth growth, double n) {
  const std::array values = {1.0,       std::log2(n), n, n * std::log2(n), n * n,
                             n * n * n, n * n * n * n};
  return values.at(static_cast<std::size_t>(growth));
}

}  // namespace grindgate
