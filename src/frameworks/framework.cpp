#include "frameworks/framework.h"

#include <algorithm>
#include <array>

#include "util/text.h"

namespace grindgate {

std::span<const Framework* const> frameworks() {
  static const std::array all = {&catch2_v3(),  &catch2_v2(), &doctest(),
                                 &boost_test(), &gtest(),     &google_benchmark(),
                                 &unity(),      &cmocka(),    &libcheck()};
  return all;
}

const Framework* find_framework(std::string_view name) {
  const auto found = std::ranges::find(frameworks(), name, &Framework::name);
  return found == frameworks().end() ? nullptr : *found;
}

bool may_register_tests(std::string_view function) {
  // These are the names that GCC and clang give to static initialisers.
  constexpr std::array initialisers = {"_GLOBAL__", "__static_initialization_", "__cxx_global_"};
  const auto is_in_name = [&](std::string_view part) { return contains(function, part); };
  return std::ranges::any_of(initialisers, is_in_name) ||
         std::ranges::any_of(frameworks(), [&](const Framework* framework) {
           return std::ranges::any_of(framework->code.registrars, is_in_name);
         });
}

std::string padded(std::string selector, char filler) {
  selector.resize(protocol::longest_selector, filler);
  return selector;
}

std::string placeholder_name() { return padded("GrindgatePlaceholder", 'X'); }

}  // namespace grindgate
