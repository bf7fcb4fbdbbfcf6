#pragma once

#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "util/error.h"

namespace grindgate {

// Reads a profile line by line in bounded memory.
class LineReader {
 public:
  static constexpr std::size_t max_line = 16 << 20;

  LineReader(std::istream& in, std::string name) : in_(in), name_(std::move(name)) {}

  // False at the end. The line lasts until the next call. Refuses a last line that is cut off.
  bool next(std::string_view& line);
  Error damaged(std::string_view what) const;

 private:
  std::istream& in_;
  std::string name_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t number_ = 0;
};

}  // namespace grindgate
