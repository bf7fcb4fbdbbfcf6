#pragma once

#include <string>

namespace grindgate {

// One frame of a call stack, with its place in the source.
struct Frame {
  std::string function;  // qualified, and possibly with parameters and template arguments
  std::string file;
  int line = 0;

  bool operator==(const Frame&) const = default;
};

}  // namespace grindgate
