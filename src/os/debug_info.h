#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "os/elf.h"
#include "util/frame.h"

namespace grindgate {

// Why some or all of a file's debug information cannot be read.
enum class DebugProblem {
  absent,
  zstd,                   // it is compressed with zstd, which this libdw lacks
  separate_file_missing,  // the file that .gnu_debuglink names is not there, or is stale
  split_files_missing,    // the .dwo files of -gsplit-dwarf are not there
  unreadable,
};

// How one source file was compiled.
struct CompiledUnit {
  std::string source;
  std::string producer;  // the compiler and, if it records them, its flags
  // Whether it describes its call sites, which compilers do only when they optimise. Absent if it
  // describes no function.
  std::optional<bool> is_optimised;
};

// What a file's DWARF says about inlining, which Valgrind's profiles leave out. Each compilation
// unit is read on first use. It is not thread-safe.
class DebugInfo {
 public:
  // It follows `file` to a separate debug file, and to the .dwo files of -gsplit-dwarf.
  explicit DebugInfo(std::unique_ptr<ElfFile> file);
  ~DebugInfo();

  std::optional<DebugProblem> problem();
  std::vector<CompiledUnit> compiled_units();

  // The calls that were inlined at this address, innermost first, and last the real function.
  // Empty where the address is not described.
  std::vector<Frame> frames_at(std::uint64_t address);
  // Where the direct call that ends with the byte at this address goes. It is 0 for anything else.
  std::uint64_t call_target(std::uint64_t last_byte) const;
  // Each function that has code, of its own or inlined, with the place of its definition. Those
  // that the compiler made up are left out. A function may be listed several times.
  std::vector<Frame> functions();
  // Whether a function whose name is accepted was inlined anywhere.
  bool inlines(const std::function<bool(const std::string&)>& accept);

 private:
  struct Index;
  std::shared_ptr<ElfFile> code_;
  std::shared_ptr<ElfFile> file_;  // the one with the debug information, which may be the same
  std::unique_ptr<Index> index_;
};

}  // namespace grindgate
