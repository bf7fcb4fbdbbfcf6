#pragma once

#include <string>
#include <string_view>

namespace grindgate {

// Applies clean_text and then escape_log_commands. Pass whole lines, after any wrapping.
std::string log_safe(std::string_view text);

// Puts a backslash into anything that a program reading the log would take as a command: GitHub's
// workflow commands ("::" at the start of a line, "##[" anywhere) and CTest's tags. Colour codes
// are kept, so the text must have been through clean_text already. Escaping it a second time
// changes nothing.
std::string escape_log_commands(std::string_view text);

}  // namespace grindgate
