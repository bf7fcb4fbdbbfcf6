#include "report/terminal_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "report/text_width.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::size_t no_limit = std::numeric_limits<int>::max();

using Cells = std::vector<std::vector<std::string>>;

std::string padding(std::string_view text, std::size_t width) {
  return std::string(width - std::min(width, width_of(text)), ' ');
}

// A column that is empty below the header has a width of 0.
std::vector<std::size_t> column_widths(const Cells& rows, std::string_view layout,
                                       std::size_t available) {
  std::vector<std::size_t> widths(layout.size());
  std::size_t total = 0;
  for (std::size_t c = 0; c < layout.size(); ++c) {
    for (std::size_t r = 1; r < rows.size(); ++r) {
      widths[c] = std::max(widths[c], width_of(rows[r][c]));
    }
    if (widths[c] == 0) continue;
    widths[c] = std::max(widths[c], width_of(rows[0][c]));
    total += widths[c] + 2;
  }
  while (total > available + 2) {
    std::size_t* widest = nullptr;
    for (std::size_t c = 0; c < layout.size(); ++c) {
      if (layout[c] == '~' && widths[c] > (widest ? *widest : 12)) widest = &widths[c];
    }
    if (widest == nullptr) break;
    --*widest;
    --total;
  }
  return widths;
}

}  // namespace

std::string align_right(const std::string& text, std::size_t width) {
  return padding(text, width) + text;
}

std::size_t TerminalWriter::columns_left(std::size_t used) const {
  return static_cast<std::size_t>(std::max(terminal_.columns - static_cast<int>(used), 20));
}

std::string TerminalWriter::fit(std::string_view name, std::size_t used) const {
  return terminal_.cuts ? shorten(name, columns_left(used)) : clean_line(name);
}

void TerminalWriter::write_wrapped(std::size_t indent, std::size_t wrap_indent,
                                   std::size_t separation, const std::vector<Span>& spans) {
  constexpr std::array codes = {"", "1", "2", "1;31", "1;33", "1;32"};
  std::size_t column = 0;
  for (const auto& span : spans) {
    const auto text = clean_line(span.text);
    if (text.empty()) continue;
    auto spaces = column == 0 ? indent : separation;
    if (column > wrap_indent && column + spaces + width_of(text) > columns_left(0)) {
      text_ += '\n';
      column = 0;
      spaces = wrap_indent;
    }
    text_.append(spaces, ' ');
    text_ += terminal_.colour && span.style != Style::plain
                 ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<int>(span.style)), text)
                 : text;
    column += spaces + width_of(text);
  }
  text_ += '\n';
}

void TerminalWriter::spans(std::size_t indent, const std::vector<Span>& spans,
                           std::size_t wrap_indent) {
  write_wrapped(indent, std::max(indent, wrap_indent), 2, spans);
}

void TerminalWriter::paragraph(std::size_t indent, std::string_view text, const Span& label) {
  std::vector<Span> words = {label};
  const std::size_t wrap_indent = indent + (label.text.empty() ? 0 : 2);
  for (const auto line : split(text, '\n')) {
    const auto own_indent = std::min(line.find_first_not_of(' '), std::size_t{8});
    for (const auto word : split(line, ' ')) words.push_back({std::string(word)});
    write_wrapped(indent + own_indent, wrap_indent + own_indent + (own_indent > 0 ? 2 : 0), 1,
                  words);
    words.clear();
    indent = wrap_indent;
  }
}

void TerminalWriter::table(std::size_t indent, std::string_view layout, Cells rows) {
  for (auto& row : rows) {
    for (auto& cell : row) cell = terminal_.cuts ? shorten(cell, 400) : clean_line(cell);
  }
  const auto widths = column_widths(rows, layout, terminal_.cuts ? columns_left(indent) : no_limit);
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t c = 0; c < layout.size(); ++c) {
      if (widths[c] == 0) continue;
      const auto cell = shorten(row[c], widths[c]);
      line += layout[c] == 'r' ? align_right(cell, widths[c]) : cell + padding(cell, widths[c]);
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) spans(indent, {{line, &row == rows.data() ? Style::dim : Style::plain}});
  }
}

void TerminalWriter::blank_line() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

}  // namespace grindgate
