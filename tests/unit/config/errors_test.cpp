#include "errors.h"

#include "config/config.h"

namespace grindgate {
namespace {

struct Faulty {
  std::string text;
  int line;
  std::string cause;
};

void expect_faults(const std::string& start, const std::vector<Faulty>& cases) {
  for (const Faulty& one : cases) {
    const std::string message = error_of([&] { parse_config(start + one.text, "g.yml"); });
    EXPECT_THAT(message, testing::StartsWith("g.yml:" + std::to_string(one.line) + ": "))
        << one.text;
    EXPECT_THAT(message, testing::HasSubstr(one.cause)) << one.text;
  }
}

TEST(ConfigFault, InTheYaml) {
  using namespace std::string_literals;
  expect_faults(
      "", {
              {"jobs: 1\nreruns: 1\njobs: 2\n", 3, "duplicate key \"jobs\"; it is also on line 1"},
              {"budgets:\n  - tests: *\n    ir: 5\n", 2, "unquoted *"},
              {"budgets:\n  - tests: *.Large\n    ir: 5\n", 2, "unquoted *"},
              {"budgets:\n  - tests: !Slow*\n    ir: 5\n", 2, "as a tag"},
              {"budgets:\n\t- tests: t\n", 2, "indented with a tab"},
              {"jobs: 1\n---\nreruns: 1\n", 3, "second YAML document"},
              {"  jobs: 1\nreruns: 1\n", 2, "second YAML document"},
              {"{jobs: 1},", 1, "second YAML document"},
              {",", 1, "second YAML document"},
              {"jobs: 1\nx-a: &a [*a]\n", 2, "a cycle"},
              {"env:\n  A: \"open\nbudgets:\n  - {tests: t, ir: 5}\n", 2, "quote is never closed"},
              {"jobs: 1\n<<<<<<< HEAD\nreruns: 1\n=======\n", 2, "merge conflict"},
              {"\xff\xfej\0o\0b\0s\0"s, 1, "UTF-16"},
              {"jobs: 1\nbaseline: gr\xf6\xdf"
               "e.json\n",
               2, "saved as UTF-8"},
              {"massif: {depth: 1\njobs: 1\n", 2, "not valid YAML"},
              {"```yaml\njobs: 1\n```\n", 1, "markdown fence"},
              {"jobs: 1\nreruns:\u00a01\n", 2, "no-break"},
              {"env:\n  A: 1\n  \u00a0B: 2\n", 3, "no-break"},
              {"budgets:\n- {tests: '\u200b*', ir: 5}\n", 2, "invisible space"},
              {"massif: {<<: 5}", 1, "<< takes a map"},
              {"massif: {depth:5}", 1, "needs a space after the colon"},
              {"- jobs: 1\n", 1, "found a list"},
              {"jobs:\n\nreruns: 1\n", 1, "\"jobs\" has no value"},
          });
}

TEST(ConfigFault, InALimit) {
  expect_faults("budgets:\n  - tests: t\n    ",
                {
                    {"peak_hep: 5", 3, R"(unknown key "peak_hep"; did you mean "peak_heap"?)"},
                    {"ir: {max-increase: 5%}", 3, "did you mean \"max_increase\"?"},
                    {"peak_heap: 1,5 MiB", 3, "\"1,5 MiB\" is ambiguous"},
                    {"peak_heap: {max: 1,5 MiB}", 3, "a comma inside braces"},
                    {"ir: {max: 1,000,000}", 3, "a comma inside braces"},
                    {"ir: {noise_floor: [1,000]}", 3, "cannot hold a comma"},
                    {"ir: {noise_floor: [1,5%]}", 3, "cannot hold a comma"},
                    {"ir: .nan", 3, "not a number"},
                    {"ir: {max_increase: NaN}", 3, "not a number"},
                    {"ir: -5", 3, "is negative"},
                    {"ir: {max_increase: -1%}", 3, "is negative"},
                    {"ir: 2 MiB", 3, "not a count"},
                    {"ir: 5%", 3, "for growth, use max_increase"},
                    {"ir: {max_increase: 0.05}", 3, "or a percentage such as 5%"},
                    {"peak_heap: 2 MiBs", 3, "unknown unit"},
                    {"d1_miss_rate: 0.03", 3, "not a rate"},
                    {"d1_miss_rate: 101%", 3, "not a rate"},
                    {"d1_miss_rate: {max_increase: 0.5}", 3, "needs a unit"},
                    {"ir: {severity: warning!}", 3, "expected one of: fail, warn, off"},
                    {"ir: {}", 3, "sets no limit"},
                    {"ir:\n    max: 5", 4, "unknown key \"max\""},
                    {"ir: [1, 2]", 3, "takes a single value"},
                    {"", 2, "this rule sets no limit"},
                    {"ir: 5\n  - peak_heap: 5", 4, "names no tests"},
                    {"ir: 5\n  - {tests: “*”, ir: 5}", 4, "typographic quotes"},
                });
}

TEST(ConfigFault, InATarget) {
  expect_faults("targets:\n  - command: bin/t\n    ",
                {
                    {"region: function", 3, "name the function"},
                    {"tools: []", 3, "nothing would be measured"},
                    {"timeout: 10m", 3, "not a time"},
                    {"timeout: 0", 3, "not a time"},
                    {"env: [A=1]", 3, "\"key: value\" pairs"},
                    {"pass_env: A=1", 3, "not a variable's name"},
                    {"massif: {stacks: true, pages_as_heap: true}", 3, "already counts the stacks"},
                    {"massif: {depth: 201}", 3, "from 1 to 200"},
                    {"callgrind: {D1: \"32K,8,64\"}", 3, "powers of two"},
                    {"callgrind: {D1: 32768}", 3, "SIZE,WAYS,LINE"},
                    {"name: a::b", 2, "cannot hold \"::\""},
                    {"framework: none\n    region: test", 2, "needs a test framework"},
                    {"name: t\n  - command: other/t", 4, "line 2 is also named \"t\""},
                    {"name: t\n  - command: bin/u --fast", 4, "give arguments as a list"},
                    {"name: t\n  - timeout: 5", 4, "needs a name or a command"},
                });
}

TEST(ConfigFault, ALimitOnSomethingNotMeasured) {
  const std::string targets =
      "targets:\n- {name: a, tools: callgrind}\n- {name: b, massif: {pages_as_heap: true}}\n"
      "budgets:\n";
  expect_faults(
      targets,
      {
          {"- {tests: 'a::*', peak_heap: 5}", 5,
           R"(not measured for "a", since "tools" leaves out massif)"},
          {"- {tests: '*', peak_heap: 5}", 5, "not measured for \"a\""},
          {"- {tests: b, allocations: 0}", 5, "pages_as_heap leaves only peak_heap"},
          {"- {tests: '*', peak_heap: off}\n- {tests: a, peak_heap: 5}", 6, "not measured"},
      });
  expect_faults("tools: massif\n", {{"budgets: [{tests: t, ir: 5}]", 2, "leaves out callgrind"}});
  EXPECT_NO_THROW(parse_config(
      targets + "- {tests: '*', peak_heap: 5}\n- {tests: 'a::*', peak_heap: off}", "g.yml"));
}

TEST(ConfigFault, PastALimitOfSizeOrNesting) {
  std::string bomb = "x-0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int i = 1; i < 20; ++i) {
    bomb += fmt::format("x-{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  }
  std::string rules = "budgets:\n";
  for (int i = 0; i < 1000; ++i) rules += "- {tests: t, ir: 5}\n";
  EXPECT_EQ(parse_config(rules, "g.yml").budgets.rules.size(), 1002U);

  const auto error_at = [](const std::string& text) {
    return error_of([&] { parse_config(text, "g.yml"); });
  };
  EXPECT_THAT(error_at(rules + "- {tests: t, ir: 5}"), testing::HasSubstr("1,000 items at most"));
  EXPECT_THAT(error_at(bomb), testing::HasSubstr("with its aliases expanded"));
  EXPECT_THAT(error_at(std::string(600, '[')), testing::HasSubstr("more than 32 levels"));
  EXPECT_THAT(error_at(std::string(max_config_bytes + 1, '#')),
              testing::HasSubstr("limit of 1.00 MiB"));
}

}  // namespace
}  // namespace grindgate
