#pragma once

#include <string>
#include <string_view>

namespace grindgate {

// clean_text, then disarm. Give it whole lines, after any wrapping.
std::string log_safe(std::string_view text);

// Puts a backslash into whatever a reader of the log would obey: GitHub's workflow commands ("::"
// at the start of a line, "##[" anywhere) and CTest's tags. Colour codes are kept, so the text
// must be clean already. Disarming twice changes nothing more.
std::string escape_log_commands(std::string_view text);

}  // namespace grindgate
