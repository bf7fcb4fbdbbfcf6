#pragma once

#include <string>
#include <vector>

#include "os/elf.h"

// Recognises allocators whose blocks massif cannot see.
namespace grindgate {

// Globs for the functions that jemalloc, mimalloc and tcmalloc offer beside malloc.
const std::vector<std::string>& own_allocator_functions();

// Whether a library defines operator new, without being a C++ runtime or a complete replacement for
// malloc. Under massif, the probe's operator runs in its place.
bool replaces_only_new(const std::vector<Symbol>& symbols);

// The warning for a library that was loaded with dlopen, if it has an allocator of its own.
// Otherwise it is empty.
std::string late_allocator_warning(const std::string& library);

// The warning for a program whose operator new may hand out static memory where the probe cannot
// watch it. Otherwise it is empty.
std::string inlined_new_warning(const ElfFile& program, const std::vector<Symbol>& symbols);

}  // namespace grindgate
