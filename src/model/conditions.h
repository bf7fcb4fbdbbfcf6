#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/results.h"

namespace grindgate {

// A setting or a part of the toolchain whose value changed. A value is absent where it is not set.
struct Difference {
  std::string key;
  std::optional<std::string> before;
  std::optional<std::string> after;

  bool operator==(const Difference&) const = default;
};

// The entries that differ between two sets of settings, or two toolchains, sorted by key.
std::vector<Difference> differences(const std::map<std::string, std::string>& before,
                                    const std::map<std::string, std::string>& after);

// The same for a toolchain or a context, where a key that `before` lacks is no difference: an older
// grindgate did not record it.
std::vector<Difference> recorded_differences(const std::map<std::string, std::string>& before,
                                             const std::map<std::string, std::string>& after);

// Appends those of `more` that `changes` does not have yet.
void add_differences(std::vector<Difference>& changes, const std::vector<Difference>& more);

// The conditions of the target of `id`. They are empty if the results do not record them.
const Conditions& conditions_for(const Results& results, const std::string& id);
// The toolchain that one of the results' tests or set-ups was measured with.
std::map<std::string, std::string> toolchain_for(const Results& results, const TestResult& test);

// `LL was "a" and is now "b"; arch was "x" and is now not set`. This is not in report/ because the
// errors of store/ need it too.
std::string describe_differences(const std::vector<Difference>& changes);

}  // namespace grindgate
