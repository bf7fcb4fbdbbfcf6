#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "config/config.h"
#include "model/results.h"

// Results with known figures, and seeded random ones.
namespace grindgate {

// 1,000,000 instructions, 400,000 data references, 4,000 D1 misses and a peak of 100,000 bytes,
// but for `counters`.
inline TestResult measured(const std::string& id, Counters counters = {}) {
  using C = Counter;
  counters.insert({{C::Ir, 1'000'000},
                   {C::Dr, 300'000},
                   {C::Dw, 100'000},
                   {C::I1mr, 0},
                   {C::D1mr, 4'000},
                   {C::D1mw, 0},
                   {C::ILmr, 0},
                   {C::DLmr, 1'000},
                   {C::DLmw, 0},
                   {C::peak_heap, 100'000}});
  return {.id = id, .outcome = Outcome::measured, .counters = std::move(counters)};
}

inline TestResult with_ir(const std::string& id, std::uint64_t ir) {
  return measured(id, {{Counter::Ir, ir}});
}

inline TestResult ended(const std::string& id, Outcome outcome) {
  return {.id = id, .outcome = outcome};
}

// A case of the parameterised test "t::Sizes/Sort.Runs".
inline TestResult case_at(int index, const std::string& parameter, std::uint64_t ir) {
  TestResult test = with_ir("t::Sizes/Sort.Runs/" + std::to_string(index), ir);
  test.parameter = parameter;
  return test;
}

// A test whose instructions are shared equally among the functions.
inline TestResult running(const std::string& id, std::uint64_t ir,
                          std::vector<std::string> functions) {
  TestResult test = with_ir(id, ir);
  std::ranges::sort(functions);
  for (const std::string& function : functions)
    test.attribution.sites.emplace_back(Site{.function = function}).costs[Cost::ir] =
        ir / functions.size();
  return test;
}

inline Results run_of(std::vector<TestResult> tests) {
  std::ranges::sort(tests, {}, &TestResult::id);
  Results results{.tests = std::move(tests), .selections = {Selection{}}};
  for (const TestResult& test : results.tests) {
    results.conditions[target_of(test.id)] = {{{"LL", "8 MiB"}}, {{"compiler", "gcc 12"}}};
  }
  return results;
}

inline Budgets budgets_of(const std::string& config) {
  return parse_config(config, "grindgate.yml").budgets;
}

class RandomData {
 public:
  explicit RandomData(unsigned seed) : engine_(seed) {}

  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
  // Of any magnitude up to 2^40.
  std::uint64_t amount() { return below(std::uint64_t{2} << below(40)); }

  std::string text() {
    static const std::vector<std::string> pieces = {"Parser",
                                                    "vector<int>",
                                                    ".",
                                                    "/",
                                                    " ",
                                                    "\"",
                                                    "\\",
                                                    "\n",
                                                    "\x1b[1m",
                                                    "größe",
                                                    "日本",
                                                    "[",
                                                    "]]>",
                                                    "*",
                                                    "|",
                                                    "`",
                                                    "<<<<<<<",
                                                    "// ",
                                                    std::string(1, '\0'),
                                                    std::string(40, 'x')};
    std::string text;
    for (auto count = below(5) + 1; count > 0; --count) text += pieces[below(pieces.size())];
    return text;
  }

  // Its sites are some of the same 60 functions each time, and nearly add up to its counters.
  TestResult measured_test(const std::string& id) {
    TestResult test{.id = id, .outcome = Outcome::measured, .reproduce = text()};
    Costs total;
    const auto one_in = below(8) + 1;
    for (int i = 10; i < 70; ++i) {
      if (below(one_in) != 0) continue;
      Site site{i < 50 ? "" : "libcsv.so", "csv::function_" + std::to_string(i), text(), i,
                amount()};
      for (std::size_t cost = 0; cost < cost_names.size(); ++cost) {
        total.values[cost] += site.costs.values[cost] = below(3) == 0 ? 0 : amount();
      }
      test.attribution.sites.push_back(std::move(site));
    }
    using C = Counter;
    test.counters = measured(id, {{C::Ir, total[Cost::ir] + 1 + below(1000)},
                                  {C::Dr, total[Cost::d1_misses] + amount()},
                                  {C::D1mr, total[Cost::d1_misses]},
                                  {C::DLmr, total[Cost::ll_misses]},
                                  {C::peak_heap, total[Cost::peak_heap]},
                                  {C::allocations, total[Cost::allocations]},
                                  {C::allocated_bytes, total[Cost::allocated_bytes]},
                                  {C::leaked_bytes, total[Cost::leaked_bytes]},
                                  {C::untracked_bytes, total[Cost::untracked_bytes]},
                                  {C::sysCount, total[Cost::syscalls]},
                                  {C::Bcm, total[Cost::branch_misses]},
                                  {C::Bim, 0},
                                  {C::peak_stack, total[Cost::peak_stack]}})
                        .counters;
    return test;
  }

  Results run(int count) {
    std::vector<TestResult> tests;
    tests.reserve(count);
    for (int i = 0; i < count; ++i) {
      tests.push_back(
          measured_test((i % 3 == 0 ? "a::" : "b::") + text() + std::to_string(i + 10)));
    }
    return run_of(std::move(tests));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace grindgate
