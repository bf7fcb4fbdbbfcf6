#pragma once

#include <string>
#include <vector>

#include "discover/binary.h"

namespace grindgate {

// A case for each function of the program whose name matches one of the globs, sorted by name.
// Overloads and the compiler's copies of a function make one case. Throws an Error if there is
// none, or if such a function is inlined.
std::vector<Case> list_function_cases(const Binary& binary, const std::vector<std::string>& globs);

// Functions that look like the cases of a harness of the program's own.
struct TestLikeFunctions {
  std::string glob;                // such as "test_*", for `cases: {function: GLOB}`
  std::vector<std::string> names;  // sorted; those that the compiler has inlined are among them
  bool any_is_inlined = false;     // the program must then be built differently to use the glob
};

// The usual naming pattern that the most functions of the program follow. `names` is empty if fewer
// than two follow any.
TestLikeFunctions find_test_like_functions(const Binary& binary);

}  // namespace grindgate
