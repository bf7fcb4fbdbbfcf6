#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frameworks/framework.h"
#include "model/target.h"
#include "os/elf.h"

namespace grindgate {

// What the files of a program and its libraries show, without running its code.
class Binary {
 public:
  // The target's program is given by its path. Throws an Error for one that Valgrind would measure
  // wrongly.
  explicit Binary(const Target& target);

  // Whether it is a script or a launcher, in which case the programs that it starts are measured.
  bool is_wrapper() const { return files_.empty(); }
  // Null if it has the symbols of no known framework.
  const Framework* framework() const;
  // Whether the program or a library defines a function for each glob over mangled names.
  bool defines_all(const std::vector<std::string>& globs) const;
  // The functions that the program itself defines, and all that it imports. It must not be a
  // wrapper.
  const std::vector<Symbol>& program_symbols() const { return files_.at(0).symbols; }
  // The address of a function in the program itself, or 0.
  std::uint64_t address_in_program(std::string_view symbol) const;
  // Whether it can switch callgrind on or off, or clear its counts.
  bool has_markers() const;
  // Why massif may miss some of its memory; empty if nothing suggests that.
  std::string heap_warning() const;
  bool uses_openmp() const;
  // The program, and then the libraries that belong to the project, by their paths.
  std::vector<std::string> own_files() const;
  std::string compiler() const;
  // Such as "glibc 2.36". Empty for a wrapper.
  std::string libc() const;
  // The name that callgrind's --toggle-collect needs for a function. Throws an Error if
  // callgrind would miss some or all of its calls.
  std::string toggle_for(const std::string& function) const;

 private:
  struct File {
    std::unique_ptr<ElfFile> elf;
    std::unique_ptr<ElfFile> debug_file;  // may hold the symbols of a stripped file
    std::vector<Symbol> symbols;
    bool is_own = false;  // the project's, not the system's or a framework's
  };
  enum class Where { defined_anywhere, in_own_files, defined_in_program };
  std::string_view find(const std::vector<std::string>& globs, Where where) const;
  void check_runtime(const Target& target) const;

  std::vector<File> files_;  // the program first
};

}  // namespace grindgate
