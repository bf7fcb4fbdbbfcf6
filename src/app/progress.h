#pragma once

#include <string>

#include "exec/measure.h"
#include "os/process.h"

namespace grindgate {

// Tells on stderr how far measuring has come: one line that changes on a terminal, and a plain line
// now and then in a log.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void announce(const std::string& text) const;
  void show(const Progress& progress);

 private:
  bool on_terminal_;
  Stopwatch since_shown_;
};

}  // namespace grindgate
