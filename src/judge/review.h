#pragma once

#include <string>
#include <vector>

#include "model/config.h"
#include "model/verdict.h"

namespace grindgate {

// The config and baseline that results are checked against, before or after a change.
struct Gate {
  const Config& config;
  const Results* baseline;  // may be null
};

// Finds the ways in which `now` is easier to pass than `before`. `verdict` must come from judging
// the results against `now` with the same `only`. The review points into the results and both
// baselines. The caller fills in `Review::base`.
Review review_edits(const Results& results, const Verdict& verdict, const Gate& before,
                    const Gate& now, const std::vector<std::string>& only = {});

}  // namespace grindgate
