#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "os/elf.h"
#include "util/frame.h"

namespace grindgate {

// What a file's DWARF says about inlining, which Valgrind's profiles leave out. Each compilation
// unit is read on first use. It is not thread-safe.
class DebugInfo {
 public:
  explicit DebugInfo(std::unique_ptr<ElfFile> file);
  ~DebugInfo();

  // The calls that were inlined at this address, innermost first, and last the real function.
  // Empty where the address is not described.
  std::vector<Frame> frames_at(std::uint64_t address);
  // Whether a function whose name is accepted was inlined anywhere.
  bool inlines(const std::function<bool(const std::string&)>& accept);

 private:
  struct Index;
  std::unique_ptr<ElfFile> file_;
  std::unique_ptr<Index> index_;
};

}  // namespace grindgate
