// Workloads large enough that a parser or the judge that stops scaling breaks grindgate.yml.
// The inputs are made before main, where they are not measured.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <sstream>

#include "backend/callgrind/parser.h"
#include "backend/massif/parser.h"
#include "config/config.h"
#include "judge/judge.h"
#include "store/json.h"

namespace grindgate {
namespace {

// Unoptimised code gets less to do, so that the same ceilings hold.
#ifdef __OPTIMIZE__
constexpr std::size_t scale = 20;
#else
constexpr std::size_t scale = 1;
#endif
constexpr std::size_t function_count = 100 * scale;
constexpr std::size_t snapshot_count = 10 * scale;
constexpr std::size_t rule_count = 15 * scale;
constexpr std::size_t test_count = 25 * scale;

std::string made_callgrind() {
  std::string text =
      "# callgrind format\nversion: 1\npositions: line\n"
      "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\n\nob=(1) /app\nfl=(1) app.cpp\n";
  for (std::size_t i = 1; i <= function_count; ++i) {
    text += fmt::format("fn=({0}) app::function_{0}(int)\n{0} 10 2 1\n", i);
    for (int line = 1; line < 10; ++line) text += "+1 10 2 1\n";
    text += "cfn=(1)\ncalls=1 1\n* 100 20 10\n\n";
  }
  return text + fmt::format("totals: {} {} {}\n", 100 * function_count, 20 * function_count,
                            10 * function_count);
}

std::string made_massif() {
  std::string text = "desc: (none)\ncmd: /app\ntime_unit: i\n";
  for (std::size_t i = 1; i <= snapshot_count; ++i) {
    text += fmt::format(
        "#-----------\nsnapshot={}\n#-----------\ntime={}\nmem_heap_B={}\nmem_heap_extra_B=0\n"
        "mem_stacks_B=0\nheap_tree=detailed\nn50: {} (heap allocation functions)\n",
        i - 1, i, 50 * i, 50 * i);
    for (int site = 1; site <= 50; ++site) {
      text += fmt::format(
          " n1: {0} 0x{1}00: app::function_{1}(int) (app.cpp:{1})\n"
          "  n0: {0} 0x10: main (app.cpp:1)\n",
          i, site);
    }
  }
  return text;
}

std::string made_config(std::size_t rules) {
  std::string text = "budgets:\n";
  for (std::size_t i = 0; i < rules; ++i)
    text += fmt::format(
        "  - tests: \"unit::Suite.Case{:05}\"\n    ir: {{max: 40M}}\n    peak_heap: 2 MiB\n", i);
  return text;
}

// Every tenth test costs `extra` more in its first function.
Results made_results(std::uint64_t extra) {
  Results results;
  for (std::size_t i = 0; i < test_count; ++i) {
    TestResult test{.id = fmt::format("unit::Suite.Case{:05}", i),
                    .outcome = Outcome::measured,
                    .counters = {{Counter::Ir, 0}, {Counter::peak_heap, 4096}}};
    for (int site = 0; site < 10; ++site) {
      const std::uint64_t ir = 100'000 + (site == 0 && i % 10 == 0 ? extra : 0);
      test.attribution.sites.push_back(
          {.function = fmt::format("app::function_{}", site), .costs = {{ir}}});
      test.counters[Counter::Ir] += ir;
    }
    results.tests.push_back(std::move(test));
  }
  return results;
}

std::istringstream callgrind_file(made_callgrind());
std::istringstream massif_file(made_massif());
const std::string config_text = made_config(rule_count);
const Config config = parse_config(made_config(15), "grindgate.yml");
const Results baseline = made_results(0);
const Results current = made_results(500'000);
const std::string baseline_text = baseline_to_json(baseline);

TEST(Parse, Callgrind) {
  CallProfile profile;
  EXPECT_EQ(read_callgrind(callgrind_file, "callgrind.out", profile)[0], 100 * function_count);
  EXPECT_EQ(profile.functions.size(), function_count);
}

TEST(Parse, Massif) {
  const HeapHistory history = read_heap_history(massif_file, "massif.out");
  EXPECT_EQ(history.samples.size(), snapshot_count);
  EXPECT_EQ(history.largest.total(), 50 * snapshot_count);
}

TEST(Parse, Config) {
  EXPECT_GE(parse_config(config_text, "grindgate.yml").budgets.rules.size(), rule_count);
}

TEST(Parse, Baseline) {
  EXPECT_EQ(results_from_json(baseline_text, "baseline.json").tests.size(), test_count);
}

TEST(Judge, ManyTests) {
  EXPECT_EQ(judge(current, &baseline, config.budgets).count(TestState::regressed),
            (test_count + 9) / 10);
}

}  // namespace
}  // namespace grindgate
