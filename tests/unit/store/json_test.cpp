#include "store/json.h"

#include "errors.h"
#include "sample_results.h"

namespace grindgate {
namespace {

Results with_all_that_varies(RandomData& random, Results results) {
  for (TestResult& test : results.tests) {
    test.notes = test.warnings = {random.text()};
    test.processes = {{random.text(), {{Counter::Ir, random.amount()}}}};
    test.runs = {test.counters, {{Counter::Ir, 0}}};
    test.isolation = test.profiles = test.reproduce = random.text();
    test.seconds = static_cast<double>(random.below(1000)) / 8;
    for (Site& site : test.attribution.sites) site.file = "/home/" + random.text(), ++site.line;
  }
  const auto outcome = static_cast<Outcome>(1 + random.below(outcome_names.size() - 1));
  results.tests.push_back(
      {.id = "z", .outcome = outcome, .cause = random.text(), .output = random.text()});
  results.selections = {{{random.text()}, {random.text(), random.text()}, true}};
  results.left_out = {{random.text(), {Tool::massif}, false}, {random.text(), {}, true}};
  results.shard = Shard{2, 3, random.text()};
  results.problems = results.notices = {random.text()};
  results.seconds = 12.5;
  results.joined = random.below(2) == 0;
  return results;
}

TEST(ResultsJson, RoundTrips) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    RandomData random(seed);
    Results results = with_all_that_varies(random, random.run(4));
    results.conditions[random.text()] = {
        {{random.text(), random.text()}}, {{random.text(), ""}}, {{"cores", random.text()}}};
    results.setups = {random.measured_test(setup_id("a")), ended(setup_id("b"), Outcome::refused)};
    results.tests[0].parameter = random.text();
    results.tests[0].toolchain = {{"compiler", random.text()}};
    results.tests[0].attribution.cutoff[Cost::leaked_bytes] = random.amount();
    results.tests[0].attribution.small = {{0, random.amount()}, {key_of({}), random.amount()}};
    const std::string text = results_to_json(results);
    EXPECT_TRUE(results_from_json(text, "r.json") == results) << "seed " << seed;
    EXPECT_TRUE(looks_like_results(text));
  }
}

TEST(BaselineJson, HasNothingThatVariesBetweenRuns) {
  RandomData random(1);
  const Results results = random.run(4);
  const std::string text = baseline_to_json(results);
  EXPECT_EQ(baseline_to_json(with_all_that_varies(random, results)), text);
  EXPECT_FALSE(looks_like_results(text));
}

TEST(BaselineJson, TakesAtMost3KbATestAndIsRewrittenUnchanged) {
  std::size_t largest = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    Results results = RandomData(seed).run(1);
    const std::string text = baseline_to_json(results);
    EXPECT_EQ(baseline_to_json(results_from_json(text, "b.json")), text) << "seed " << seed;
    results.tests.clear();
    largest = std::max(largest, text.size() - baseline_to_json(results).size());
  }
  EXPECT_LE(largest, 4000U);
  EXPECT_GT(largest, 2500U);
}

TEST(ResultsJson, KeepsAnAbsentCounterApartFromZeroAndPassesOverUnknownKeys) {
  const Results results = results_from_json(
      "\xef\xbb\xbf{\"later\": [1], \"tests\": [{\"outcome\": \"measured\", \"id\": \"b\", // "
      "two\r\n"
      R"("counters": {"Ir": 2e3, "Dr": 0, "Bc": 7}}, {"id": "a", "outcome": "skipped"}], "format": 1})",
      "r.json");
  ASSERT_EQ(results.tests.size(), 2U);
  EXPECT_EQ(results.tests[1].counters, (Counters{{Counter::Ir, 2000}, {Counter::Dr, 0}}));
}

TEST(ResultsJson, AFaultNamesTheFileAndTheCause) {
  const auto with_tests = [](const std::string& tests) {
    return R"({"format": 1, "tests": [)" + tests + "]}";
  };
  const auto with_counters = [&](const std::string& counters) {
    return with_tests(R"({"id": "t", "outcome": "measured", "counters": {)" + counters + "}}");
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" \n", "it is empty"},
      {"{\n<<<<<<< HEAD\n \"format\": 1,\n=======\n", "line 2 starts a merge conflict"},
      {R"({"format": 2, "tests": [{"name": 1}]})", "format 2, from a newer grindgate"},
      {R"({"tests": []})", "no \"format\" number"},
      {"[]", "no \"format\" number"},
      {R"({"format": 1})", "\"tests\" must be there"},
      {with_tests("1"), "as a list of objects"},
      {"{\"format\": 1,\n\"tests\": [", "cut off at line 2"},
      {"{\"format\": 1,\n\"tests\": [],}", "line 2 is not valid JSON"},
      {with_tests("") + with_tests(""), "line 1 is not valid JSON"},
      {with_tests("") + '\0' + with_tests(""), "NUL byte"},
      {std::string(100'000, '['), "more than 32 levels"},
      {with_tests(R"({"outcome": "measured"})"), "no \"id\""},
      {with_tests(R"({"id": "t", "outcome": "passed"})"), "in the test t: \"outcome\""},
      {with_tests(R"({"id": "t", "outcome": "failed"}, {"id": "t", "outcome": "skipped"})"),
       "duplicate test t"},
      {with_tests(R"({"id": "t", "outcome": "measured", "small": "abc:1"})"), "KEY:COUNT pairs"},
      {with_tests(R"({"id": "t", "outcome": "measured", "small": "abcdef:"})"), "KEY:COUNT pairs"},
      {with_counters(""), "has no \"counters\""},
      {with_counters(R"("Ir": 1, "Ir": 2)"), R"(duplicate key "Ir" in the test "t")"},
      {with_counters(R"("Ir": -1)"), "\"Ir\" must be a whole number"},
      {with_counters(R"("Ir": 1.5)"), "\"Ir\" must be a whole number"},
      {with_counters(R"("Ir": "1")"), "\"Ir\" must be a whole number"},
      {with_counters(R"("Ir": null)"), "\"Ir\" must be a whole number"},
      {with_counters(R"("Ir": 18446744073709551615)"), "from 0 to 2^53"},
      {R"({"format": 1, "tests": [], "shard": {"index": 3, "count": 2}})", "no shard 3/2"},
  };
  for (const auto& one : cases) {
    const std::string message = error_of([&] { results_from_json(one.first, "r.json"); });
    EXPECT_THAT(message, testing::StartsWith("r.json: "));
    EXPECT_THAT(message, testing::HasSubstr(one.second));
  }
}

TEST(ResultsJson, NoCutOfAFileIsTakenForTheWhole) {
  const std::string text = results_to_json(run_of({measured("a::1"), measured("a::2")}));
  for (std::size_t size = 0; size + 1 < text.size(); ++size) {
    EXPECT_NE(error_of([&] { results_from_json(text.substr(0, size), "r.json"); }), "no error");
  }
}

TEST(DetailJson, RoundTripsAndRefusesAPeakOutsideTheChart) {
  Detail detail{.functions = {{"lib.so", "f", "a.c", 1, 2, 3, 4, 5, 6, {{"main", 7, 8}}, {}}},
                .lines = {{"a.c", 9, "f", "x = \"é\";", 10, 11, 12}},
                .time_unit = "i",
                .heap = {{}, {13, 14, 15, 16}},
                .peak = 1,
                .peak_tree = {{0, 17, "f", "a.c", 18}},
                .files = {"massif.out"}};
  EXPECT_TRUE(detail_from_json(detail_to_json(detail), "d.json") == detail);
  detail.peak = 2;
  EXPECT_EQ(error_of([&] { detail_from_json(detail_to_json(detail), "d.json"); }),
            "d.json: its heap profile is damaged");
}

}  // namespace
}  // namespace grindgate
