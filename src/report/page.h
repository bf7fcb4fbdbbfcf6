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

// Text laid out for a terminal. Whatever goes in is cleaned, but not disarmed.
class Page {
 public:
  explicit Page(const Terminal& terminal) : terminal_(terminal) {}

  // Spans two spaces apart. One that does not fit starts a line at `hang`, and none is ever
  // broken, so that ids and commands can be copied. Empty spans are left out.
  void spans(std::size_t indent, const std::vector<Span>& spans, std::size_t hang = 0);
  // Each line of `text`, wrapped at spaces and keeping its own indentation. `label` goes first.
  void prose(std::size_t indent, std::string_view text, const Span& label = {});
  // Aligned columns under a header. `layout` has a letter for each: 'r' and 'l' align it, and '~'
  // is an 'l' that is shortened to fit. Columns that are empty below the header are left out.
  void table(std::size_t indent, std::string_view layout,
             std::vector<std::vector<std::string>> rows);
  // One empty line, unless the page is empty or ends in one.
  void gap();

  // The width that is left after `used` columns, and never too little to read.
  std::size_t room(std::size_t used) const;
  // `name` on one line, shortened to room(used) if the terminal cuts names.
  std::string fit(std::string_view name, std::size_t used) const;
  const std::string& text() const { return text_; }

 private:
  void flow(std::size_t indent, std::size_t hang, std::size_t space,
            const std::vector<Span>& spans);

  Terminal terminal_;
  std::string text_;
};

// `text` with spaces before it, to make `width` characters.
std::string align_right(const std::string& text, std::size_t width);

}  // namespace grindgate
