#pragma once

#include <optional>

#include "config/targets.h"
#include "model/build_source.h"

namespace grindgate::yaml {

// Reads an item of `targets` that has the key "ctest" or "meson". Returns nothing for any other.
std::optional<BuildSource> read_build(const Node& item, const ConfigFolder& folder);

}  // namespace grindgate::yaml
