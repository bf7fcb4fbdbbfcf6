#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace grindgate::yaml {

enum class Kind { empty, scalar, list, map };

// A value, with aliases and merge keys resolved. A map's keys are unique.
struct Node {
  Kind kind = Kind::empty;
  std::string text;         // of a scalar
  std::vector<Node> items;  // of a list or map
  std::string key;          // the key of this value, or of the list that holds it
  std::string_view file;
  int line = 1;    // of the key where it has one, since yaml-cpp misplaces empty values
  int offset = 0;  // of a scalar in the text

  // "FILE:LINE"
  std::string origin() const { return std::string(file) + ':' + std::to_string(line); }
};

// Parses the single document in `text`. Its nodes keep a view of `file`. Throws an Error with the
// file and line if the YAML is not valid.
Node parse(std::string_view text, std::string_view file);

}  // namespace grindgate::yaml
