#pragma once

#include <sstream>
#include <string>

#include "backend/callgrind/parser.h"
#include "backend/massif/parser.h"
#include "os/files.h"

namespace grindgate {

// A small file of either tool that has each corner of its format.
inline std::string sample_profile(const std::string& tool) {
  return read_file(GRINDGATE_SOURCE_DIR "/tests/fuzz/seeds/" + tool + "/sample");
}

inline EventCounts read_text(CallProfile& profile, const std::string& text) {
  std::istringstream in(text);
  return read_callgrind(in, "file", profile);
}

inline HeapHistory history_of(const std::string& text) {
  std::istringstream in(text);
  return read_heap_history(in, "file");
}

}  // namespace grindgate
