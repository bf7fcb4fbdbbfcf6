#include "report/sparkline.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace grindgate {

std::string sparkline(const std::vector<double>& values, std::size_t width) {
  static constexpr std::array bars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (values.empty()) return "";
  const auto [low, high] = std::ranges::minmax(values);
  const double range = std::max({high - low, low * 0.02, 1e-9});
  const std::size_t count = std::min(width, values.size());
  std::string text;
  for (std::size_t i = 1; i <= count; ++i) {
    const double value = values[i * values.size() / count - 1];
    text += bars.at(std::lround((value - low) / range * (bars.size() - 1)));
  }
  return text;
}

std::vector<double> values_of(const Metric& metric, const TestHistory& test) {
  std::vector<double> values;
  for (const HistoryPoint& point : test.points) {
    if (const auto value = value_of(metric, point.counters.unpacked())) values.push_back(*value);
  }
  return values;
}

}  // namespace grindgate
