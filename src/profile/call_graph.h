#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profile/call_profile.h"
#include "profile/code_index.h"

namespace grindgate {

Costs costs_of(const CallCost& cost);

// Finds the calls between the project's functions in a profile, those that were inlined and those
// that pass through library code too, and adds them to the lines of the callers' sites.
class CallGraphBuilder {
 public:
  CallGraphBuilder(const CallProfile& profile, SiteTotals& sites)
      : sites_(sites), functions_(profile.functions.size()) {}

  // `owners` has the owner of each of the function's positions.
  void add_function(const CalledFunction& function, const std::vector<Owner>& owners);
  // Call this once, after every function was added.
  void finish();

 private:
  // A call of a function, or the sum of several from one line of the project.
  struct Entry {
    const CalledFunction* caller;
    Owner owner;  // of the call
    double calls = 0;
    double ir = 0;
    const PositionTotals* totals = nullptr;
  };
  // Project code that was inlined into a library function, such as a comparison into std::sort.
  struct Callback {
    Owner owner;
    std::uint64_t count = 0;
    Costs costs;
  };
  struct Function {
    const CalledFunction* called = nullptr;
    Owner owner;  // of the function as a whole; without a name for library code
    std::vector<Entry> entries;
    std::vector<Callback> callbacks;
    // The lines of the project that a library function ran for. Their shares add up to 1 at most.
    std::optional<std::vector<Entry>> project_callers;
  };

  void add_inlined_calls(const CalledFunction& function, const std::vector<Owner>& owners);
  const std::vector<Entry>& project_callers(const CalledFunction& library_function);
  void add_through_library(const CalledFunction& library_function, const std::string& object,
                           const Owner& callee, Call call);

  SiteTotals& sites_;
  std::vector<Function> functions_;  // by CalledFunction::index
};

}  // namespace grindgate
