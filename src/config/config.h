#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string_view>

#include "model/config.h"

namespace grindgate {

inline constexpr std::size_t max_config_bytes = 1 << 20;

// Tells whether a file exists.
using FileTest = std::function<bool(const std::filesystem::path&)>;

// Reads the text of the config at `path`; an empty text gives the defaults. A mistake in it throws
// an Error that names the file and line. A command without a slash is taken from the config's
// folder if `is_file` finds it there.
Config parse_config(std::string_view text, const std::filesystem::path& path,
                    const FileTest& is_file = {});

}  // namespace grindgate
