#include "model/source_diff.h"

#include <algorithm>

#include "util/text.h"

namespace grindgate {
namespace {

// "b/src/a.cpp", which git follows with a tab if it has a space, or "/dev/null".
std::string path_in_header(std::string_view text) {
  if (!consume(text, "a/") && !consume(text, "b/")) return "";
  return clean_line(text.substr(0, text.find('\t')));
}

// One side of "@@ -12,3 +12,4 @@".
struct LineRange {
  int start = 0;
  int count = 0;
};

LineRange range_from(std::string_view text) {
  const auto parts = split(text.substr(1), ',');
  const auto number = [&](std::size_t i) {
    return i < parts.size() ? static_cast<int>(whole_number(parts[i]).value_or(0)) : 1;
  };
  // An empty range is given by the line before it.
  return {number(0) + (number(1) == 0 ? 1 : 0), number(1)};
}

}  // namespace

const Hunk* SourceDiff::hunk_at(const std::string& file, int line) const {
  const auto found = std::ranges::find_if(hunks, [&](const Hunk& hunk) {
    if (hunk.file != file || line < hunk.new_start) return false;
    const auto is_kept = [](const std::string& text) { return text[0] != '-'; };
    return line - hunk.new_start < std::ranges::count_if(hunk.lines, is_kept);
  });
  return found == hunks.end() ? nullptr : &*found;
}

std::optional<int> SourceDiff::old_line(const std::string& file, int line) const {
  int shift = 0;
  for (const Hunk& hunk : hunks) {
    if (hunk.file != file || line < hunk.new_start) continue;
    int before = hunk.old_start;
    int now = hunk.new_start;
    for (const std::string& text : hunk.lines) {
      if (text[0] != '-' && now == line)
        return text[0] == '+' ? std::nullopt : std::optional(before);
      before += text[0] != '+' ? 1 : 0;
      now += text[0] != '-' ? 1 : 0;
    }
    shift = before - now;
  }
  return line + shift;
}

std::vector<Hunk> parse_hunks(std::string_view patch) {
  std::vector<Hunk> hunks;
  Hunk header;
  LineRange before;  // the counts are of the current hunk's lines that are still to come
  LineRange now;
  for (std::string_view line : split(patch, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (before.count > 0 || now.count > 0) {
      if (line.starts_with('\\')) continue;  // "\ No newline at end of file"
      const std::string& text = hunks.back().lines.emplace_back(line.empty() ? " " : line);
      before.count -= text[0] != '+' ? 1 : 0;
      now.count -= text[0] != '-' ? 1 : 0;
    } else if (consume(line, "--- ")) {
      header.old_file = path_in_header(line);
    } else if (consume(line, "+++ ")) {
      header.file = path_in_header(line);
    } else if (consume(line, "@@ ")) {
      const auto fields = split(line, ' ');
      if (fields.size() < 2 || !fields[0].starts_with('-') || !fields[1].starts_with('+')) continue;
      before = range_from(fields[0]);
      now = range_from(fields[1]);
      hunks.push_back({header.file, header.old_file, before.start, now.start});
    }
  }
  return hunks;
}

}  // namespace grindgate
