#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "util/error.h"

namespace grindgate {

// Each fuzzer defines this. An Error is a clean refusal; any other exception is a finding.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace grindgate

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    grindgate::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const grindgate::Error&) {
  }
  return 0;
}
