#pragma once

#include <string>
#include <string_view>

namespace grindgate {

// The cause and the remedy, if Valgrind's messages show that it could not do its work; else empty.
std::string diagnose_log(std::string_view log);

// Where a signal ended the process, a frame a line; empty if none did.
std::string backtrace_in(std::string_view log);

}  // namespace grindgate
