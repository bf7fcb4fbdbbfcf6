#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "os/files.h"

struct Elf;

namespace grindgate {

struct Symbol {
  std::string_view name;  // mangled
  std::uint64_t address = 0;
  bool defined = false;
};

// A program or library on disk. The views that it gives live as long as it does.
class ElfFile {
 public:
  // Returns null if it is not an ELF file. Throws an Error if it cannot be read.
  static std::unique_ptr<ElfFile> open(const std::string& path);
  // The same, but also null if there is no such file. A test may delete a library that it loaded.
  static std::unique_ptr<ElfFile> open_if_present(const std::string& path);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  const std::string& path() const { return path_; }
  Elf* handle() const { return elf_; }
  // "x86-64" or "aarch64". It is empty for any other.
  std::string_view architecture() const;
  // The dynamic loader that it asks for; empty for a static program.
  std::string_view interpreter() const;
  // Empty if there is no such section.
  std::string_view section(std::string_view name) const;
  // The bytes that are loaded at an address. Empty unless the file holds them all.
  std::string_view bytes_at(std::uint64_t address, std::size_t count) const;
  // The sorted addresses at which its code has the bytes of the instruction for a system call. Some
  // may lie inside other instructions.
  std::vector<std::uint64_t> system_call_addresses() const;
  // Whether its debug sections are compressed with zstd.
  bool has_zstd_sections() const;
  // The file that its debug information was moved to, if it has none of its own and that file is
  // found where a debugger would look: by .gnu_debuglink, or by the build id.
  std::unique_ptr<ElfFile> separate_debug_file() const;
  // The bytes that a section takes in memory, even if the file holds none of them, as for .bss.
  std::uint64_t section_size(std::string_view name) const;
  // The functions that it defines, and everything that it imports.
  std::vector<Symbol> symbols() const;

 private:
  ElfFile() = default;

  std::string path_;
  Descriptor file_;
  Elf* elf_ = nullptr;
};

}  // namespace grindgate
