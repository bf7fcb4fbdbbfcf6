#pragma once

#include <cstdint>
#include <string>

namespace grindgate {

// "1,234,567"
std::string format_count(std::uint64_t count);
// "3,016 B" below 10 KiB, then "12.5 KiB", "2.00 MiB".
std::string format_bytes(std::uint64_t bytes);
// "0.4 s", "12 s", "3 min 05 s", "1 h 02 min"
std::string format_seconds(double seconds);

}  // namespace grindgate
