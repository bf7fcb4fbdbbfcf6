#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/reports.h"

namespace grindgate {

enum class Style { plain, bold, dim, red, yellow, green };

struct Span {
  std::string text;
  Style style = Style::plain;
};

// Builds text that is wrapped and coloured for a terminal. It replaces control characters in its
// input, but the caller must apply escape_log_commands to the finished text.
class TerminalWriter {
 public:
  explicit TerminalWriter(const Terminal& terminal) : terminal_(terminal) {}

  // Writes a line of spans, two spaces apart, leaving out empty ones. A span that does not fit
  // moves to a new line at `wrap_indent`. It is never split, so that ids and commands can be
  // copied.
  void spans(std::size_t indent, const std::vector<Span>& spans, std::size_t wrap_indent = 0);
  // Writes `label` and then `text`. Each line is wrapped at spaces and keeps its own indentation.
  void paragraph(std::size_t indent, std::string_view text, const Span& label = {});
  // Writes a table whose first row is the header. `layout` has a character for each column: 'r'
  // aligns it right, 'l' aligns it left, and '~' aligns it left and shortens it to fit. Columns
  // that are empty below the header are left out.
  void table(std::size_t indent, std::string_view layout,
             std::vector<std::vector<std::string>> rows);
  // Writes an empty line, unless the text is empty or already ends with one.
  void blank_line();

  // The width that is left after `used` columns, but at least 20 so that text stays readable.
  std::size_t columns_left(std::size_t used) const;
  // `name` on one line, shortened to columns_left(used) if the terminal cuts names.
  std::string fit(std::string_view name, std::size_t used) const;
  const std::string& text() const { return text_; }

 private:
  void write_wrapped(std::size_t indent, std::size_t wrap_indent, std::size_t separation,
                     const std::vector<Span>& spans);

  Terminal terminal_;
  std::string text_;
};

// `text` with spaces before it, to make `width` columns.
std::string align_right(const std::string& text, std::size_t width);

}  // namespace grindgate
