#include "report/highlights.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace grindgate {
namespace {

using Indexes = std::set<std::size_t>;

// Of equal items the earlier wins, so a tree row's parents come before it.
template <typename Item, typename Weigh>
Indexes heaviest(const std::vector<Item>& items, std::size_t count, Weigh weigh) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return weigh(items[a]) > weigh(items[b]); });
  order.resize(std::min(count, order.size()));
  return {order.begin(), order.end()};
}

template <typename Item>
void keep_only(std::vector<Item>& items, const Indexes& indexes) {
  std::vector<Item> kept;
  for (const auto index : indexes) kept.push_back(std::move(items[index]));
  items = std::move(kept);
}

void thin_functions(std::vector<FunctionDetail>& functions, const Room& room,
                    const std::set<std::string>& wanted) {
  auto kept = heaviest(functions, room.functions, [](const auto& f) { return f.self_ir; });
  kept.merge(heaviest(functions, room.functions / 2, [](const auto& f) { return f.inclusive_ir; }));
  for (std::size_t i = 0; i < functions.size(); ++i) {
    if (wanted.contains(functions[i].function)) kept.insert(i);
  }
  keep_only(functions, kept);
  std::stable_sort(functions.begin(), functions.end(),
                   [](const auto& a, const auto& b) { return a.self_ir > b.self_ir; });
  for (auto& function : functions) {
    function.callers.resize(std::min(room.calls, function.callers.size()));
    function.callees.resize(std::min(room.calls, function.callees.size()));
  }
}

void thin_lines(std::vector<LineDetail>& lines, std::size_t count) {
  // Misses are few in most tests, so a share is taken of at least this many.
  constexpr double floor = 1000;
  double ir = 1;
  double d1 = floor;
  double ll = floor;
  for (const auto& line : lines) {
    ir += static_cast<double>(line.ir);
    d1 += static_cast<double>(line.d1_misses);
    ll += static_cast<double>(line.ll_misses);
  }
  keep_only(lines, heaviest(lines, count, [&](const auto& line) {
              return std::max({static_cast<double>(line.ir) / ir,
                               static_cast<double>(line.d1_misses) / d1,
                               static_cast<double>(line.ll_misses) / ll});
            }));
  std::vector<std::string> files;  // the costliest first, as the lines came
  files.reserve(lines.size());
  for (const auto& line : lines) files.push_back(line.file);
  const auto rank = [&](const auto& line) {
    return std::tuple(std::ranges::find(files, line.file), line.line);
  };
  std::stable_sort(lines.begin(), lines.end(),
                   [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

void thin_heap(Detail& detail, std::size_t count) {
  if (detail.heap.size() <= count) return;
  const auto last = detail.heap.size() - 1;
  const auto peak = std::min(detail.peak, last);
  Indexes kept = {peak};
  for (std::size_t i = 0; i < count; ++i) kept.insert(i * last / (count - 1));
  detail.peak = static_cast<std::size_t>(std::distance(kept.begin(), kept.find(peak)));
  keep_only(detail.heap, kept);
}

}  // namespace

Detail highlights(Detail detail, const Room& room, const std::set<std::string>& wanted) {
  thin_functions(detail.functions, room, wanted);
  thin_lines(detail.lines, room.lines);
  thin_heap(detail, room.samples);
  keep_only(detail.peak_tree,
            heaviest(detail.peak_tree, room.tree_rows, [](const auto& row) { return row.bytes; }));
  return detail;
}

}  // namespace grindgate
