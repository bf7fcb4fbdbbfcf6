#pragma once

#include <string>
#include <vector>

#include "model/config.h"
#include "model/verdict.h"

namespace grindgate {

// What results are held to, on one side of a change.
struct Gate {
  const Config& config;
  const Results* baseline;  // may be null
};

// How a change from `before` to `now` eases the gate. `verdict` is that of `now` on the results,
// with the same `only`. The review points into the results and both baselines; `base` stays empty.
Review review_edits(const Results& results, const Verdict& verdict, const Gate& before,
                    const Gate& now, const std::vector<std::string>& only = {});

// "a, b and c", or "12 tests, such as a, b and c".
std::string some_tests(const std::vector<std::string>& ids);

}  // namespace grindgate
