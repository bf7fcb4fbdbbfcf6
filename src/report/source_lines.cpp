#include "report/source_lines.h"

#include <algorithm>
#include <tuple>

#include "report/highlights.h"
#include "util/text.h"

namespace grindgate {
namespace {

bool is_old_self(const LineDetail& old, const LineDetail& line, const SourceDiff* diff) {
  if (diff == nullptr) {
    return old.file == line.file && old.function == line.function &&
           (old.text.empty() || line.text.empty() ? old.line == line.line
                                                  : trim(old.text) == trim(line.text));
  }
  const auto hunk = std::ranges::find(diff->hunks, line.file, &Hunk::file);
  return old.file == (hunk != diff->hunks.end() ? hunk->old_file : line.file) &&
         diff->old_line(line.file, line.line) == old.line;
}

// Whether the diff removed or edited a line of the merge base.
bool is_removed(const LineDetail& old, const SourceDiff& diff) {
  for (const Hunk& hunk : diff.hunks) {
    if (hunk.old_file != old.file) continue;
    int number = hunk.old_start;
    for (const std::string& text : hunk.lines) {
      if (!text.starts_with('+') && number++ == old.line) return text.starts_with('-');
    }
  }
  return false;
}

std::vector<const LineDetail*> in_source_order(const std::vector<LineDetail>& lines) {
  std::vector<const LineDetail*> sorted;
  sorted.reserve(lines.size());
  for (const LineDetail& line : lines) sorted.push_back(&line);
  std::ranges::stable_sort(sorted, {}, &LineDetail::line);
  return sorted;
}

}  // namespace

std::vector<LinePair> paired_lines(const std::vector<LineDetail>& now,
                                   const std::vector<LineDetail>& before, const SourceDiff* diff,
                                   std::size_t count) {
  const auto hot_now = hottest_lines(now, count);
  const auto hot_before = hottest_lines(before, count);
  std::vector<LinePair> pairs;
  // Lines with the same text are paired in the order of the source.
  auto unpaired = in_source_order(before);
  for (const LineDetail* line : in_source_order(now)) {
    LinePair pair{.now = *line,
                  .is_changed = diff != nullptr && diff->is_changed(line->file, line->line)};
    const auto old = std::ranges::find_if(
        unpaired, [&](const LineDetail* one) { return is_old_self(*one, *line, diff); });
    if (old != unpaired.end()) {
      pair.before = **old;
      unpaired.erase(old);
    }
    if (std::ranges::count(hot_now, *line) > 0 ||
        (pair.before && std::ranges::count(hot_before, *pair.before) > 0))
      pairs.push_back(std::move(pair));
  }
  for (const LineDetail* old : unpaired) {
    if (std::ranges::count(hot_before, *old) > 0)
      pairs.push_back({.before = *old, .is_changed = diff != nullptr && is_removed(*old, *diff)});
  }

  // Functions come in the order of their costliest lines.
  const auto rank = [&](const LinePair& pair) {
    const LineDetail& line = pair.line();
    const auto first = std::ranges::find(now, line.function, &LineDetail::function);
    return std::tuple(first, line.function, line.file, line.line, pair.now.has_value());
  };
  std::ranges::stable_sort(pairs, {}, rank);
  return pairs;
}

}  // namespace grindgate
