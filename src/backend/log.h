#pragma once

#include <string>
#include <string_view>

namespace grindgate {

// The name of the file with Valgrind's messages is this prefix and Image::key().
inline constexpr std::string_view log_prefix = "log.";

// If Valgrind's messages show that it could not do its work, the cause and the fix. Otherwise
// empty.
std::string diagnose_log(std::string_view log);

// Where a signal ended the process, with one frame on each line. Empty if no signal did.
std::string backtrace_in(std::string_view log);

}  // namespace grindgate
