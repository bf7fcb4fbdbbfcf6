#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/history.h"

namespace grindgate {

// The values as "▁▁▃▃█", in at most `width` characters. If there are more values, each character
// shows the last of those that it stands for. A range of under 2% does not use the full height, so
// that noise looks flat.
std::string sparkline(const std::vector<double>& values, std::size_t width);

// A metric's value at each point of a test's history that has it.
std::vector<double> values_of(const Metric& metric, const TestHistory& test);

}  // namespace grindgate
