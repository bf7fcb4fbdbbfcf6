#pragma once

#include "app/measure.h"
#include "cache/result_cache.h"
#include "discover/plan.h"

namespace grindgate {

// Adds the plan's tests and set-ups to `results`, with their conditions and notices. It takes what
// it can from the cache, which may be null, and measures again each test that breaks a budget.
void measure_plan(const Project& project, const MeasureRequest& request, const Plan& plan,
                  const MeasureSetup& setup, ResultCache* cache, Console& console,
                  Results& results);

}  // namespace grindgate
