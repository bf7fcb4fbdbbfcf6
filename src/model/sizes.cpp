#include "model/sizes.h"

#include <algorithm>

#include "util/error.h"
#include "util/format.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::string_view size_mark = "/n=";
constexpr std::string_view decimal_digits = "0123456789";

}  // namespace

std::vector<std::uint64_t> checked_sizes(std::vector<std::uint64_t> sizes) {
  if (sizes.empty() || sizes.size() > max_sizes)
    throw bad_input("a series needs from 1 to {} sizes, not {}", max_sizes, sizes.size());
  std::ranges::sort(sizes);
  if (sizes.front() == 0 || sizes.back() > largest_size)
    throw bad_input("a size must be from 1 to {}", format_count(largest_size));
  if (const auto twice = std::ranges::adjacent_find(sizes); twice != sizes.end())
    throw bad_input("the size {} is given twice", *twice);
  return sizes;
}

std::vector<std::uint64_t> parse_sizes(std::string_view text) {
  std::vector<std::uint64_t> sizes;
  for (const auto part : split(text, ',')) {
    const std::string_view digits = trim(part);
    const auto size = whole_number(digits);
    // A leading zero shows a thousands separator, as in "1,000".
    if (!size || (digits.size() > 1 && digits.starts_with('0')))
      throw bad_input("--sizes {}: give whole numbers with commas between them, as in 16,32,64,128",
                      text);
    sizes.push_back(*size);
  }
  return checked_sizes(std::move(sizes));
}

std::string with_size(const std::string& id, std::uint64_t size) {
  return fmt::format("{}{}{}", id, size_mark, size);
}

std::string without_size(const std::string& id) {
  return split_size(id) ? id.substr(0, id.rfind(size_mark)) : id;
}

std::optional<SizedId> split_size(const std::string& id) {
  const auto mark = id.rfind(size_mark);
  if (mark == std::string::npos) return std::nullopt;
  const auto start = mark + size_mark.size();
  const auto size = whole_number(std::string_view(id).substr(start));
  if (!size) return std::nullopt;
  return SizedId{id.substr(0, start).append(size_placeholder), *size};
}

std::optional<SizedId> match_size(const std::string& pattern, const std::string& id) {
  const auto placeholder = pattern.find(size_placeholder);
  if (placeholder == std::string::npos) return std::nullopt;
  const std::string before = pattern.substr(0, placeholder);
  const std::string after = pattern.substr(placeholder + size_placeholder.size());
  std::optional<SizedId> found;
  for (auto start = id.find_first_of(decimal_digits); start != std::string::npos;) {
    const auto end = std::min(id.find_first_not_of(decimal_digits, start), id.size());
    const auto number = whole_number(std::string_view(id).substr(start, end - start));
    if (number && glob_match(before, id.substr(0, start)) && glob_match(after, id.substr(end)))
      found = SizedId{id.substr(0, start).append(size_placeholder) + id.substr(end), *number};
    start = id.find_first_of(decimal_digits, end);
  }
  return found;
}

std::string glob_of_series(const std::string& series) {
  return replace_all(glob_escape(series), size_placeholder, "*");
}

}  // namespace grindgate
