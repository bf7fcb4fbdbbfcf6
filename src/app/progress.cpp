#include "app/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "util/format.h"
#include "util/text.h"

namespace grindgate {

ProgressLine::ProgressLine()
    : on_terminal_(isatty(STDERR_FILENO) == 1 && current_environment()["TERM"] != "dumb") {}

ProgressLine::~ProgressLine() {
  if (on_terminal_) announce("");
}

void ProgressLine::announce(const std::string& text) const {
  std::fputs((on_terminal_ ? "\r\x1b[K" + text : text + '\n').c_str(), stderr);
}

void ProgressLine::show(const Progress& progress) {
  if (since_shown_.seconds() < (on_terminal_ ? 0.1 : 15)) return;
  since_shown_ = {};
  const auto& left = progress.seconds_left;
  announce(fmt::format("Measured {} of {}{}", format_count(progress.done),
                       counted(progress.total, "test"),
                       left ? ", about " + format_seconds(std::ceil(*left)) + " left" : ""));
}

}  // namespace grindgate
