#include "report/log_safe.h"

#include "util/text.h"

namespace grindgate {
namespace {

// GitHub's runner trims all of Unicode's white space before it looks for a command.
bool starts_with_blank(std::string_view text) {
  constexpr std::string_view wide =
      "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029"
      "\u202f\u205f\u3000";
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead == ' ' || lead == '\t';
  return contains(wide, text.substr(0, lead < 0xe0 ? 2 : 3));
}

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

std::string escape_log_commands(std::string_view text) {
  std::string safe;
  bool at_start = true;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text[0];
    if ((at_start && text.starts_with("::")) || (c == '[' && safe.ends_with("##"))) safe += '\\';
    safe += c;
    if (c == '<' && (text.starts_with("<CTest") || text.starts_with("<Dart"))) safe += '\\';
    at_start = c == '\n' || (at_start && (is_continuation(c) || starts_with_blank(text)));
  }
  return safe;
}

std::string log_safe(std::string_view text) { return escape_log_commands(clean_text(text)); }

}  // namespace grindgate
