#include "frameworks/framework.h"

#include <algorithm>
#include <array>

namespace grindgate {

std::span<const Framework* const> frameworks() {
  static const std::array all = {&catch2_v3(), &catch2_v2(), &doctest(), &boost_test(), &gtest()};
  return all;
}

const Framework* find_framework(std::string_view name) {
  const auto found = std::ranges::find(frameworks(), name, &Framework::name);
  return found == frameworks().end() ? nullptr : *found;
}

std::string padded(std::string selector, char filler) {
  selector.resize(protocol::longest_selector, filler);
  return selector;
}

std::string placeholder_name() { return padded("GrindgatePlaceholder", 'X'); }

}  // namespace grindgate
