#pragma once

#include <string>
#include <string_view>

namespace grindgate {

// Demangles a C++ symbol. Any other name is returned as it is.
std::string demangle(std::string_view symbol);

}  // namespace grindgate
