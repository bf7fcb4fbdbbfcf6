#pragma once

// What the backends of all tools share.

#include <optional>
#include <string>
#include <string_view>

#include "backend/run.h"
#include "util/error.h"

namespace grindgate {

inline std::string yes_or_no(bool value) { return value ? "yes" : "no"; }

// The value for an option that names a file. Valgrind expands it to "<prefix><Image::key()>".
std::string file_pattern(const std::string& folder, std::string_view prefix);

// The value of the first line of `text` that starts with `key` and has a value.
std::optional<std::string> header_value(std::string_view text, std::string_view key);

// The refusal for a process that counts but has no final profile.
Error missing_profile(const Image& image);

}  // namespace grindgate
