#pragma once

#include <filesystem>
#include <string>

namespace grindgate {

// What measuring needs on this machine.
struct Installation {
  std::string valgrind;  // absolute
  std::string valgrind_version;
  std::filesystem::path probes;  // the folder of the probe libraries
};

// Refuses, and says how to fix it, if Valgrind or the probe is missing or does not work.
Installation find_installation(const std::string& valgrind);

}  // namespace grindgate
