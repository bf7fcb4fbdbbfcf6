#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/budgets.h"
#include "model/results.h"
#include "model/sizes.h"

namespace grindgate {

// Tests that do the same work at different sizes.
struct Series {
  struct Member {
    std::uint64_t size = 0;
    const TestResult* test = nullptr;
  };

  std::string id;               // a member's id, with "{n}" in place of its number
  std::vector<Member> members;  // by size; some may not have been measured
  // Unset if the ids only count the cases from 0, and their parameters are not whole numbers.
  bool has_sizes = true;

  std::vector<std::string> ids() const;
};

// The series that a test may belong to: by the `sizes` of its target, by the last pattern with
// "{n}" that matches it, or else by its first argument, as in "BM_sort/16". That last kind is a
// series only in a benchmark whose arguments are a range of sizes, which find_series decides.
std::optional<SizedId> series_of(const Budgets& budgets, const std::string& id);

// All series among the tests, sorted by id. They point into `results`.
std::vector<Series> find_series(const Results& results, const Budgets& budgets);

}  // namespace grindgate
