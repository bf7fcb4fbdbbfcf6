#pragma once

#include "report/reports.h"

namespace grindgate {

// What standard output can show: a terminal's width, and colour unless NO_COLOR is set.
Terminal current_terminal();

}  // namespace grindgate
