#include "util/units.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <string>

#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

struct Suffix {
  std::string_view name;  // in lower case
  Dimension dimension;
  double factor;
};

// clang-format off
constexpr auto suffixes = std::to_array<Suffix>({
  {"", Dimension::plain, 1},
  {"k", Dimension::count, 1e3}, {"m", Dimension::count, 1e6},
  {"g", Dimension::count, 1e9}, {"t", Dimension::count, 1e12},
  {"b", Dimension::bytes, 1}, {"byte", Dimension::bytes, 1}, {"bytes", Dimension::bytes, 1},
  {"kb", Dimension::bytes, 1e3}, {"mb", Dimension::bytes, 1e6},
  {"gb", Dimension::bytes, 1e9}, {"tb", Dimension::bytes, 1e12},
  {"kib", Dimension::bytes, 0x1p10}, {"mib", Dimension::bytes, 0x1p20},
  {"gib", Dimension::bytes, 0x1p30}, {"tib", Dimension::bytes, 0x1p40},
  {"%", Dimension::percent, 1}, {"pp", Dimension::points, 1},
  {"ms", Dimension::seconds, 1e-3}, {"s", Dimension::seconds, 1}, {"sec", Dimension::seconds, 1},
  {"min", Dimension::seconds, 60}, {"h", Dimension::seconds, 3600},
});
// clang-format on

bool digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

// Returns the text in lower case. No-break spaces, which pasted text often has, become plain ones.
std::string plain_spelling(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (consume(text, "\u00a0") || consume(text, "\u202f")) {
      plain += ' ';
    } else {
      plain += static_cast<char>(std::tolower(static_cast<unsigned char>(text.front())));
      text.remove_prefix(1);
    }
  }
  return plain;
}

// Removes the thousands separators. A single comma stays, since it may be a decimal comma.
std::string ungrouped(std::string_view text) {
  const bool commas_group = std::ranges::count(text, ',') > 1;
  std::string bare;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool between = i > 0 && digit_at(text, i - 1) && digit_at(text, i + 1);
    const bool before_three =
        digit_at(text, i + 2) && digit_at(text, i + 3) && !digit_at(text, i + 4);
    const bool groups = text[i] == '_' || text[i] == '\'' ||
                        (before_three && (text[i] == ' ' || (text[i] == ',' && commas_group)));
    if (!between || !groups) bare += text[i];
  }
  return bare;
}

}  // namespace

Quantity parse_quantity(std::string_view text) {
  const auto wrong = [&](std::string_view cause) {
    return bad_input("\"{}\" {}", abridge(clean_line(text), 60), cause);
  };
  const std::string bare = ungrouped(plain_spelling(text));
  std::string_view rest = trim(bare);
  if (rest.starts_with('-') || rest.starts_with("\u2212")) throw wrong("is negative");
  if (consume(rest, "+")) rest = trim(rest);
  if (!digit_at(rest, rest.starts_with('.') ? 1 : 0)) throw wrong("is not a number");
  if (contains(rest, ",")) {
    throw wrong("is ambiguous: a comma may mark decimals or thousands; write 1.5 or 1_500");
  }

  double number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  const std::string_view digits(rest.data(), end);
  const auto suffix = std::ranges::find(suffixes, trim(rest.substr(digits.size())), &Suffix::name);
  if (suffix == suffixes.end()) {
    throw wrong(digit_at(rest, digits.size() + 1) && rest[digits.size()] == '.'
                    ? "has two decimal points; group digits as in 1_000_000"
                    : "has an unknown unit; use k, M, G, B, kB, MB, GB, KiB, MiB, GiB, %, pp or s");
  }
  const double value = number * suffix->factor;
  if (error != std::errc() || value > 1e18) throw wrong("is out of range");

  const bool is_whole = suffix->dimension == Dimension::plain ||
                        suffix->dimension == Dimension::count ||
                        suffix->dimension == Dimension::bytes;
  if (!is_whole) return {value, suffix->dimension};
  if (suffix->factor > 1) return {std::round(value), suffix->dimension};
  if (value >= 1 && digits.size() > 4 && digits[digits.size() - 4] == '.' &&
      !contains(digits, "e")) {
    throw wrong("is ambiguous: the point may mark decimals or thousands; write 1.5 or 1_500");
  }
  return {value, suffix->dimension};
}

}  // namespace grindgate
