#include "model/sizes.h"

#include <algorithm>

#include "util/error.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {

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

}  // namespace grindgate
