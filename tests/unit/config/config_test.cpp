#include "config/config.h"

#include "errors.h"

namespace grindgate {
namespace {

using testing::ElementsAre;

Limit limit_on(const std::string& config, const std::string& id, std::string_view key) {
  return limits_for(parse_config(config, "g.yml").budgets, id)[find_metric(key)];
}

TEST(Config, WithoutAConfigTheDefaultsApply) {
  const Margin two_percent{2, true};
  EXPECT_EQ(limits_for(parse_config("", "").budgets, "t").size(), 5U);
  EXPECT_EQ(limit_on("", "t", "untracked_bytes"),
            (Limit{{}, Margin{10, true}, {{Margin{256 << 10}}}, Severity::warn}));
  EXPECT_EQ(limit_on("", "t", "ir"), (Limit{{}, two_percent, {{Margin{5000}}}}));
  EXPECT_EQ(limit_on("# empty", "t", "peak_heap"), (Limit{{}, two_percent, {{Margin{1024}}}}));
  for (const auto* rate : {"d1_miss_rate", "ll_miss_rate"}) {
    EXPECT_EQ(limit_on("", "t", rate),
              (Limit{{}, Margin{0.5}, {{Margin{10, true}, Margin{1000}}}}));
  }
}

TEST(Config, LaterRulesOverrideEarlierOnesLimitByLimit) {
  const std::string config = R"(budgets:
  - tests: "*"
    ir: {max_increase: 1%}
  - tests: ["unit::Parser.*", other]
    peak_heap: {max: 2 MiB, max_increase: 5%}
    ir: 40M
  - tests: "unit::Parser.Pool"
    peak_heap: {severity: warn, max: none}
    ir: {max_increase: None, noise_floor: none}
    d1_miss_rate: OFF
)";
  EXPECT_EQ(limit_on(config, "unit::Lexer.A", "ir"),
            (Limit{{}, Margin{1, true}, {{Margin{5000}}}, {}, "g.yml:3"}));
  EXPECT_EQ(limit_on(config, "other", "ir"),
            (Limit{40e6, Margin{1, true}, {{Margin{5000}}}, {}, "g.yml:6"}));
  EXPECT_EQ(limit_on(config, "unit::Parser.Pool", "peak_heap"),
            (Limit{{}, Margin{5, true}, {{Margin{1024}}}, Severity::warn, "g.yml:5"}));
  EXPECT_EQ(limit_on(config, "unit::Parser.Pool", "ir"),
            (Limit{40e6, {}, std::vector<Margin>{}, {}, "g.yml:6"}));
  EXPECT_EQ(limit_on(config, "unit::Parser.Pool", "d1_miss_rate"), Limit{});
}

TEST(Config, ALimitAfterOffHoldsAndHoldsAlone) {
  const std::string config = R"(budgets:
  - {tests: "*", ir: off}
  - {tests: hot, ir: 40M}
  - {tests: back, ir: {severity: fail}}
  - {tests: quiet, ir: {noise_floor: 1}}
)";
  EXPECT_EQ(limit_on(config, "hot", "ir"), (Limit{40e6, {}, {{Margin{5000}}}, {}, "g.yml:3"}));
  EXPECT_EQ(limit_on(config, "back", "ir").max_increase, (Margin{2, true}));
  EXPECT_EQ(limit_on(config, "quiet", "ir"), Limit{});
}

TEST(Config, ReadsEveryOptionOfATarget) {
  const Config config = parse_config(R"(
targets:
  - name: convert
    command: [build/convert, big.csv, "", 010]
    working_directory: tests
    env: {DATA_DIR: fixtures, FLAG: no, EMPTY: ""}
    pass_env: [HOME, "LC_*"]
    framework: Catch2
    region: {function: convert_all}
    tools: [massif]
    isolation: process
    timeout: 2 min
    massif: {stacks: yes, alloc_fn: [xmalloc, xcalloc], ignore_fn: log, depth: 12, heap_admin: 16,
             time_unit: B, detailed_freq: 1, max_snapshots: 500}
    callgrind: {I1: "16 KiB,4,32", D1: {size: 64 KiB}, LL: "4194304,8,128", dump_instr: true,
                collect_jumps: on, separate_threads: True}
)",
                                     "ci/g.yml");
  const Target& target = config.targets.at(0);
  EXPECT_EQ(target.name, "convert");
  EXPECT_THAT(target.command, ElementsAre("ci/build/convert", "big.csv", "", "010"));
  EXPECT_EQ(target.working_directory, "ci/tests");
  EXPECT_EQ(target.env, (std::map<std::string, std::string>{
                            {"DATA_DIR", "fixtures"}, {"EMPTY", ""}, {"FLAG", "no"}}));
  EXPECT_THAT(target.pass_env, ElementsAre("HOME", "LC_*"));
  EXPECT_EQ(target.framework, "catch2");
  EXPECT_EQ(target.region.kind, RegionKind::function);
  EXPECT_EQ(target.region.function, "convert_all");
  EXPECT_EQ(target.tools, std::set{Tool::massif});
  EXPECT_EQ(target.isolation, Isolation::process);
  EXPECT_EQ(target.timeout, 120);

  const MassifOptions& massif = target.massif;
  EXPECT_TRUE(massif.stacks && !massif.pages_as_heap);
  EXPECT_THAT(massif.alloc_fn, ElementsAre("xmalloc", "xcalloc"));
  EXPECT_THAT(massif.ignore_fn, ElementsAre("log"));
  EXPECT_EQ(massif.time_unit, "B");
  EXPECT_EQ(
      (std::vector{massif.depth, massif.heap_admin, massif.detailed_freq, massif.max_snapshots}),
      (std::vector{12, 16, 1, 500}));

  const auto& [i1, d1, ll, dump_instr, collect_jumps, separate_threads, branches, stack] =
      target.callgrind;
  EXPECT_EQ((std::vector{i1.size, i1.ways, i1.line, d1.size, d1.ways, ll.size, ll.line}),
            (std::vector<std::uint64_t>{16384, 4, 32, 65536, 8, 4194304, 128}));
  EXPECT_TRUE(dump_instr && collect_jumps && separate_threads && !branches && !stack);
}

TEST(Config, TopLevelKeysAreTheDefaultsOfEveryTargetWhereverTheyStand) {
  const Config config = parse_config(R"(
targets:
  - {command: bin/a, env: {B: own}, massif: {depth: 5}}
  - {name: b, timeout: 1}
env: {A: shared, B: shared}
massif: {heap_admin: 0}
timeout: 30
)",
                                     "g.yml");
  const Target& a = config.targets.at(0);
  EXPECT_EQ(a.name, "a");
  EXPECT_EQ(a.env.at("A") + a.env.at("B"), "sharedown");
  EXPECT_EQ((std::vector{a.massif.depth, a.massif.heap_admin}), (std::vector{5, 0}));
  EXPECT_EQ((std::vector{a.timeout, config.targets.at(1).timeout, config.defaults.timeout}),
            (std::vector{30.0, 1.0, 30.0}));
}

TEST(Config, PathsAreRelativeToTheConfigAndBareNamesAreLeftForThePath) {
  const auto is_file = [](const std::filesystem::path& path) { return path == "ci/here"; };
  const Config config = parse_config(
      "{baseline: base.json, valgrind: vg/bin/valgrind, jobs: 3, reruns: 0, on_missing: fail,"
      " targets: [command: here, command: sort, command: /bin/true]}",
      "ci/g.yml", is_file);
  EXPECT_EQ(config.baseline, "ci/base.json");
  EXPECT_EQ(config.valgrind, "ci/vg/bin/valgrind");
  EXPECT_EQ(config.jobs, 3);
  EXPECT_EQ(config.reruns, 0);
  EXPECT_EQ(config.budgets.on_missing, Severity::fail);
  std::vector<std::string> programs;
  for (const Target& target : config.targets) programs.push_back(target.command.at(0));
  EXPECT_THAT(programs, ElementsAre("ci/here", "sort", "/bin/true"));
  EXPECT_EQ(config.targets[0].working_directory, "ci");
}

TEST(Config, EverySpellingOfAFileMeansTheSame) {
  const std::string plain =
      "budgets:\n  - tests: t\n    peak_heap: {max: 2 MiB, max_increase: 5%}\n";
  const std::string json =
      "{\n\t"
      R"("budgets": [{"tests": ["t"], "peak_heap": {"max": 2097152, "max_increase": "5%"}}]})";
  const std::string merged =
      "x-a: &a {max: 1, max_increase: 5%}\nx-b: &b {max_increase: 9%}\n"
      "budgets: [{tests: t, peak_heap: {max: 2 MiB, <<: [*a, *b]}}]";
  for (const std::string& text : std::vector<std::string>{
           plain, "\xef\xbb\xbf" + plain, "%YAML 1.2\n---\n" + plain + "...\n", plain + "---\n",
           "budgets: [{tests: t, peak_heap: {max: 2\u00a0MiB, max_increase: 5%}}] #\u00a0b",
           "# größe\n\t# a comment\n \t\n" + plain + "\n\n\t",
           "budgets:\r\n  - tests: t\r\n    peak_heap: {max: 2MiB, max_increase: +5 %}\r\n",
           "budgets:\r- tests: 't' # one\r  peak_heap:\r    max: 2_097_152\r    max_increase: 5.0%",
           json, "x-a: &a {max: 2 MiB, max_increase: 5%}\nbudgets: [{tests: t, peak_heap: *a}]",
           merged}) {
    const Limit limit = limit_on(text, "t", "peak_heap");
    EXPECT_EQ(limit.max, 2'097'152) << text;
    EXPECT_EQ(limit.max_increase, (Margin{5, true})) << text;
  }
}

}  // namespace
}  // namespace grindgate
