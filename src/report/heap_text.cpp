#include "report/heap_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/wording.h"
#include "util/format.h"

namespace grindgate {
namespace {

constexpr int chart_rows = 8;
constexpr std::size_t chart_margin = 12;

std::uint64_t total_of(const HeapSample& sample) {
  return sample.useful + sample.extra + sample.stacks;
}

std::string time_text(const Detail& detail, std::uint64_t time) {
  if (detail.time_unit == "B") return format_bytes(time) + " allocated and freed";
  return format_count(time) + (detail.time_unit == "ms" ? " ms" : " instructions");
}

std::size_t column_of(const Detail& detail, const HeapSample& sample, std::size_t width) {
  const auto end = static_cast<double>(std::max<std::uint64_t>(detail.heap.back().time, 1));
  const double fraction = std::min(static_cast<double>(sample.time) / end, 1.0);
  return static_cast<std::size_t>(fraction * static_cast<double>(width - 1));
}

// A sample's size holds until the next sample. Each column shows the largest size in its time span.
std::vector<std::uint64_t> column_heights(const Detail& detail, std::size_t width) {
  std::vector<std::uint64_t> heights(width);
  for (std::size_t i = 0; i < detail.heap.size(); ++i) {
    const auto first = column_of(detail, detail.heap[i], width);
    const auto next = i + 1 < detail.heap.size() ? column_of(detail, detail.heap[i + 1], width) : 0;
    for (auto c = first; c < std::max(next, first + 1); ++c) {
      heights[c] = std::max(heights[c], total_of(detail.heap[i]));
    }
  }
  return heights;
}

std::string chart_row(const std::vector<std::uint64_t>& heights, std::uint64_t top, int row) {
  constexpr std::array blocks = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string line;
  for (const auto height : heights) {
    const double eighths =
        std::ceil(static_cast<double>(height) / static_cast<double>(top) * chart_rows * 8);
    line += blocks.at(static_cast<std::size_t>(std::clamp(eighths - row * 8, 0.0, 8.0)));
  }
  return line.erase(line.find_last_not_of(' ') + 1);
}

}  // namespace

void write_heap_chart(TerminalWriter& writer, const Detail& detail) {
  const auto width = std::min<std::size_t>(writer.columns_left(chart_margin + 2), 100);
  const auto heights = column_heights(detail, width);
  const auto top = std::max<std::uint64_t>(std::ranges::max(heights), 1);
  const auto& peak = detail.heap[std::min(detail.peak, detail.heap.size() - 1)];

  writer.spans(chart_margin + 1 + column_of(detail, peak, width), {{"▼", Style::red}});
  for (int row = chart_rows - 1; row >= 0; --row) {
    const auto label = row == chart_rows - 1 ? format_bytes(top) + " " : "";
    writer.spans(0, {{align_right(label, chart_margin) + "│" + chart_row(heights, top, row)}});
  }
  std::string axis = align_right("0 ", chart_margin) + "└";
  for (std::size_t c = 0; c < width; ++c) axis += "─";
  writer.spans(0, {{axis}});
  writer.spans(chart_margin + 1,
               {{align_right(time_text(detail, detail.heap.back().time), width), Style::dim}});
  writer.paragraph(2,
                   fmt::format("{} useful, {} extra and {} of stacks, after {}",
                               format_bytes(peak.useful), format_bytes(peak.extra),
                               format_bytes(peak.stacks), time_text(detail, peak.time)),
                   {"▼ peak:", Style::red});
}

void write_heap_tree(TerminalWriter& writer, const std::vector<HeapRow>& tree) {
  for (const auto& row : tree) {
    const auto depth = static_cast<std::size_t>(std::clamp(row.depth, 0, 16));
    const auto indent = chart_margin + 2 + depth * 2;
    const auto name = (depth == 0 ? "" : std::string(depth * 2 - 2, ' ') + "└ ") +
                      writer.fit(row.function, indent);
    writer.spans(0,
                 {{align_right(format_bytes(row.bytes), chart_margin) + "  " + name},
                  {writer.fit(place_of(row.file, row.line), indent + 2), Style::dim}},
                 indent + 2);
  }
}

}  // namespace grindgate
