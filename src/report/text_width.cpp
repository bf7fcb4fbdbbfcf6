#include "report/text_width.h"

#include <utf8proc.h>

#include <algorithm>
#include <vector>

#include "util/text.h"

namespace grindgate {
namespace {

// A character together with the zero-width characters that follow it.
struct Glyph {
  std::size_t bytes = 0;
  std::size_t columns = 0;
};

// An invalid byte counts as one column, like the replacement character that is shown for it.
std::vector<Glyph> glyphs_of(std::string_view text) {
  std::vector<Glyph> glyphs;
  glyphs.reserve(text.size());
  while (!text.empty()) {
    utf8proc_int32_t code_point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &code_point);
    const std::size_t bytes = length > 0 ? length : 1;
    const std::size_t columns = length > 0 ? utf8proc_charwidth(code_point) : 1;
    if (columns > 0 || glyphs.empty()) glyphs.push_back({.columns = columns});
    glyphs.back().bytes += bytes;
    text.remove_prefix(bytes);
  }
  return glyphs;
}

// Measures the longest run of glyphs, starting at `glyph`, that fits into `width` columns. Any
// number of combining marks would fit into one column, so a glyph with very many counts as wider.
template <typename Iterator>
Glyph longest_fit(Iterator glyph, Iterator end, std::size_t width) {
  constexpr std::size_t bytes_per_column = 16;
  Glyph run;
  for (; glyph != end; ++glyph) {
    const auto columns =
        std::max(glyph->columns, (glyph->bytes + bytes_per_column - 1) / bytes_per_column);
    if (run.columns + columns > width) break;
    run.columns += columns;
    run.bytes += glyph->bytes;
  }
  return run;
}

}  // namespace

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for (const Glyph& glyph : glyphs_of(text)) width += glyph.columns;
  return width;
}

std::string shorten(std::string_view name, std::size_t width) {
  std::string line = clean_line(name);
  if (line.size() <= width) return line;
  const auto glyphs = glyphs_of(line);
  if (longest_fit(glyphs.begin(), glyphs.end(), width).bytes == line.size()) return line;
  const Glyph head = longest_fit(glyphs.begin(), glyphs.end(), width / 3);
  const Glyph tail = longest_fit(glyphs.rbegin(), glyphs.rend(), width - head.columns - 1);
  return line.substr(0, head.bytes) + "…" + line.substr(line.size() - tail.bytes);
}

}  // namespace grindgate
