#include "report/markdown_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/text_width.h"
#include "util/text.h"

namespace grindgate::markdown {
namespace {

std::set<std::size_t> backtick_runs(std::string_view text) {
  std::set<std::size_t> runs = {0};
  for (auto at = text.find('`'); at != std::string_view::npos;) {
    const auto end = std::min(text.find_first_not_of('`', at), text.size());
    runs.insert(end - at);
    at = text.find('`', end);
  }
  return runs;
}

bool is_letter(char c) { return (c & 0x80) != 0 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

bool is_ordinary(std::string_view word) {
  if (word.find_first_not_of("0123456789+-.,%") == std::string_view::npos) {
    return word.find_first_of("0123456789") != std::string_view::npos;
  }
  const auto in_word = [](char c) { return is_letter(c) || c == '-' || c == '\''; };
  return word == "D1" || (is_letter(word[0]) && std::ranges::all_of(word, in_word));
}

std::string quote_word(std::string_view word, bool starts_line) {
  const auto first = word.find_first_not_of("(\"");
  const auto last = word.find_last_not_of(".,;:?)\"");
  if (last == std::string_view::npos || first > last) return code(word);
  auto core = word.substr(first, last + 1 - first);
  const auto tail = word.substr(last + 1);
  // "1." and "1)" would start a list, and "f()" reads better whole.
  const bool numbers_list = starts_line && !tail.empty() && !is_letter(core[0]);
  if (numbers_list || core.ends_with('(')) return code(word, 300);
  return fmt::format("{}{}{}", word.substr(0, first),
                     is_ordinary(core) ? std::string(core) : code(core, 300), tail);
}

}  // namespace

std::string code(std::string_view name, std::size_t width) {
  const auto text = shorten(name, width);
  if (text.empty()) return "";
  // Use the shortest fence that does not occur in the text, because cmark ignores one of more than
  // 80 backticks.
  const auto runs = backtick_runs(text);
  std::string fence = "`";
  while (runs.contains(fence.size())) fence += '`';
  const bool padded = runs.size() > 1 || (text.starts_with(' ') && !trim(text).empty());
  return fmt::format("{0}{1}{2}{1}{0}", fence, padded ? " " : "", text);
}

std::string message(std::string_view text, std::size_t bytes) {
  const auto line = abridge(clean_line(text), bytes);
  std::vector<std::string> words;
  for (const auto word : split(line, ' ')) {
    if (!word.empty()) words.push_back(quote_word(word, words.empty()));
  }
  return join(words, " ");
}

std::string block(const std::vector<std::string>& lines, std::string_view language) {
  const auto text = join(lines, "\n");
  const std::string fence(std::max<std::size_t>(3, *backtick_runs(text).rbegin() + 1), '`');
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", fence, language, text);
}

std::string row(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const auto& cell : cells) {
    // A bar ends the cell even inside a code span.
    line += fmt::format(" {} |", fmt::join(split(cell, '|'), "\\|"));
  }
  return line + '\n';
}

}  // namespace grindgate::markdown
