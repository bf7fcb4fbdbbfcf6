#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace grindgate {

// The number of terminal columns that one line of UTF-8 takes. An East Asian wide character takes
// two, and a combining mark none.
std::size_t width_of(std::string_view text);

// `name` as one line of at most `width` columns, after clean_line. The middle is replaced with "…",
// because the end of a C++ name or a path identifies it best. A character is never separated from
// its combining marks. The result also has at most 16 bytes for each column of `width`, so reports
// can use this to limit their size. `width` is at least 1.
std::string shorten(std::string_view name, std::size_t width);

}  // namespace grindgate
