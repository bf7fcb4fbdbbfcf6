#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

// Files in gzip's format. Both functions throw an Error with the cause if they fail.
namespace grindgate {

// Compresses what `write` puts into the stream, without holding it in memory.
void write_gzip(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

// Reads up to 1 GiB. A file that is not compressed is read as it is.
std::string read_gzip(const std::filesystem::path& path);

}  // namespace grindgate
