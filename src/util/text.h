#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace grindgate {

// Returns UTF-8 that is safe in XML, a terminal and a browser. Colour codes are dropped, and
// invalid bytes and control characters other than tab and newline become U+FFFD.
std::string clean_text(std::string_view text);
// As clean_text, with tabs and newlines as spaces.
std::string clean_line(std::string_view text);
// At most `bytes` bytes, cut between characters, with "…" where it was cut.
std::string abridge(std::string_view text, std::size_t bytes);

// Changes only ASCII letters.
std::string lower_case(std::string_view text);
// Replaces each `from`, which must not be empty.
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string_view trim(std::string_view text);
// The pieces between separators, empty ones too; none for an empty text.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
bool contains(std::string_view text, std::string_view part);
// Removes `prefix` from the front of `text`, if it is there.
bool consume(std::string_view& text, std::string_view prefix);
// The value of a text that has only digits, if it fits in 64 bits.
std::optional<std::uint64_t> whole_number(std::string_view text, int base = 10);

// "1 test", "2 tests".
std::string counted(std::uint64_t count, std::string_view noun);
// The arguments as one POSIX shell command.
std::string shell_command(const std::vector<std::string>& arguments);
// Sixteen hex digits that are the same on every machine. Not for security.
std::string digest(std::string_view text);

}  // namespace grindgate
