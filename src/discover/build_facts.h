#pragma once

#include <string>

#include "discover/binary.h"
#include "discover/program.h"

namespace grindgate {

// Records in the program's conditions how and where it was built, and adds a notice for debug
// information that cannot be read.
void add_build_facts(Program& program, const Binary& binary);

// The compiler and the flags that affect the generated code, from DWARF's DW_AT_producer.
std::string code_generation_of(const std::string& producer);

}  // namespace grindgate
