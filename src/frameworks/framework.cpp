#include "frameworks/framework.h"

#include <array>

namespace grindgate {

std::span<const Framework* const> frameworks() {
  static const std::array all = {&catch2_v3(), &catch2_v2(), &doctest(), &boost_test(), &gtest()};
  return all;
}

std::string padded(std::string selector, char filler) {
  selector.resize(protocol::longest_selector, filler);
  return selector;
}

std::string placeholder_name() { return padded("GrindgatePlaceholder", 'X'); }

}  // namespace grindgate
