#include "util/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <iterator>

#include "util/format.h"

namespace grindgate {
namespace {

// The length of the terminal control sequence (ESC [ ... letter) at the front of `text`, or 0.
std::size_t control_sequence_length(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  const auto end = text.find_first_not_of("0123456789;:?", 2);
  return end != std::string_view::npos && text[end] >= '@' && text[end] <= '~' ? end + 1 : 0;
}

bool is_text(std::uint32_t code) {
  if (code == '\t' || code == '\n') return true;
  return code >= ' ' && (code < 0x7f || code > 0x9f) && code != 0xfffe && code != 0xffff;
}

}  // namespace

std::string clean_text(std::string_view text) {
  // Reports pass every name through here, and nearly all are printable ASCII.
  const auto printable = [](char c) { return c >= ' ' && c <= '~'; };
  if (std::all_of(text.begin(), text.end(), printable)) return std::string(text);

  // The added space keeps older utfcpp from throwing on a character cut off by the end.
  const std::string padded = std::string(text) + ' ';
  std::string valid;
  utf8::replace_invalid(padded.begin(), padded.end(), std::back_inserter(valid));
  valid.pop_back();

  std::string clean;
  for (auto at = valid.cbegin(); at != valid.cend();) {
    const std::string_view rest(at, valid.cend());
    if (const auto length = rest.starts_with("\r\n") ? 1 : control_sequence_length(rest)) {
      at += static_cast<std::ptrdiff_t>(length);
      continue;
    }
    const std::uint32_t code = utf8::unchecked::next(at);
    utf8::unchecked::append(is_text(code) ? code : 0xfffd, std::back_inserter(clean));
  }
  return clean;
}

std::string clean_line(std::string_view text) {
  std::string line = clean_text(text);
  std::ranges::replace(line, '\n', ' ');
  std::ranges::replace(line, '\t', ' ');
  return line;
}

std::string abridge(std::string_view text, std::size_t bytes) {
  constexpr std::string_view mark = "…";
  if (text.size() <= bytes) return std::string(text);
  std::size_t end = bytes - std::min(bytes, mark.size());
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  return std::string(text.substr(0, end)).append(mark);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  const auto first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  if (text.empty()) return pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<std::uint64_t> whole_number(std::string_view text, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string shell_command(const std::vector<std::string>& arguments) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  std::vector<std::string> quoted;
  for (const auto& argument : arguments) {
    const bool bare = !argument.empty() && argument.find_first_not_of(plain) == std::string::npos;
    quoted.push_back(bare ? argument
                          : fmt::format("'{}'", fmt::join(split(argument, '\''), "'\\''")));
  }
  return join(quoted, " ");
}

std::string digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace grindgate
