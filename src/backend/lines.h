#pragma once

#include <istream>
#include <string>
#include <string_view>
#include <utility>

#include "util/error.h"

namespace grindgate {

// A profile that breaks its format or ends too early.
class DamagedProfile : public Error {
 public:
  explicit DamagedProfile(const std::string& message) : Error(ExitCode::not_measured, message) {}
};

// Reads a profile line by line in bounded memory.
class LineReader {
 public:
  static constexpr std::size_t max_line = 16 << 20;

  LineReader(std::istream& in, std::string name) : in_(in), name_(std::move(name)) {}

  // Returns false at the end. `line` is valid until the next call. A last line that has no newline
  // counts as damage.
  bool next(std::string_view& line);
  // An error that names the file and the current line.
  DamagedProfile damaged(std::string_view what) const;

 private:
  std::istream& in_;
  std::string name_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t number_ = 0;
};

}  // namespace grindgate
