#include "report/highlights.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace grindgate {
namespace {

using Indexes = std::set<std::size_t>;

// The indexes of the `count` heaviest items. The earlier of two equal items is preferred, so a tree
// row is never kept without its parents.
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

void reduce_functions(std::vector<FunctionDetail>& functions, const DetailLimits& limits,
                      const std::set<std::string>& wanted) {
  auto kept = heaviest(functions, limits.functions, [](const auto& f) { return f.self_ir; });
  kept.merge(
      heaviest(functions, limits.functions / 2, [](const auto& f) { return f.inclusive_ir; }));
  for (std::size_t i = 0; i < functions.size(); ++i) {
    if (wanted.contains(functions[i].function)) kept.insert(i);
  }
  keep_only(functions, kept);
  std::stable_sort(functions.begin(), functions.end(),
                   [](const auto& a, const auto& b) { return a.self_ir > b.self_ir; });
  for (auto& function : functions) {
    function.callers.resize(std::min(limits.calls, function.callers.size()));
    function.callees.resize(std::min(limits.calls, function.callees.size()));
  }
}

void reduce_lines(std::vector<LineDetail>& lines, std::size_t count) {
  // Most tests have few cache misses. A line's share is computed as if there were at least this
  // many, so that a handful of misses does not make it look important.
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
  std::vector<std::string> files;  // in the order of `lines`, which has the costliest first
  files.reserve(lines.size());
  for (const auto& line : lines) files.push_back(line.file);
  const auto rank = [&](const auto& line) {
    return std::tuple(std::ranges::find(files, line.file), line.line);
  };
  std::stable_sort(lines.begin(), lines.end(),
                   [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

void reduce_heap(Detail& detail, std::size_t count) {
  if (detail.heap.size() <= count) return;
  const auto last = detail.heap.size() - 1;
  const auto peak = std::min(detail.peak, last);
  Indexes kept = {peak};
  for (std::size_t i = 0; i < count; ++i) kept.insert(i * last / (count - 1));
  detail.peak = static_cast<std::size_t>(std::distance(kept.begin(), kept.find(peak)));
  keep_only(detail.heap, kept);
}

}  // namespace

std::vector<LineDetail> hottest_lines(std::vector<LineDetail> lines, std::size_t count) {
  reduce_lines(lines, count);
  return lines;
}

Detail highlights(Detail detail, const DetailLimits& limits, const std::set<std::string>& wanted) {
  reduce_functions(detail.functions, limits, wanted);
  reduce_lines(detail.lines, limits.lines);
  reduce_heap(detail, limits.samples);
  keep_only(detail.peak_tree, heaviest(detail.peak_tree, limits.tree_rows,
                                       [](const auto& row) { return row.bytes; }));
  return detail;
}

}  // namespace grindgate
