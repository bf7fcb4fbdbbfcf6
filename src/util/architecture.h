#pragma once

#include <string_view>

namespace grindgate {

// The architecture that this build of grindgate runs on and measures, as results record it.
#ifdef __aarch64__
inline constexpr std::string_view own_architecture = "aarch64";
#else
inline constexpr std::string_view own_architecture = "x86-64";
#endif

}  // namespace grindgate
