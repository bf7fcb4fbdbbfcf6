#include "model/verdict.h"

#include <algorithm>

namespace grindgate {

std::size_t Verdict::count(TestState state) const {
  return std::ranges::count(tests, state, &TestVerdict::state);
}

}  // namespace grindgate
