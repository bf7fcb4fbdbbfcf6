#include "history/format.h"

#include <gmock/gmock.h>

#include "errors.h"
#include "sample_results.h"

namespace grindgate {
namespace {

// Histories that released versions wrote depend on these values.
TEST(HistoryFormat, NamesAndLinesStayAsTheyAre) {
  const Results results =
      run_of({{.id = "t::a", .outcome = Outcome::measured, .counters = {{Counter::Ir, 7}}}});
  EXPECT_EQ(format_text(), "grindgate history 1\n");
  EXPECT_EQ(bucket_of("t::a"), "69");
  EXPECT_EQ(record_path("abcdef", record_key(results)), "records/ab/abcdef-8c75da75ded79318");
  EXPECT_EQ(record_files(results).at("counters/69"), "t::a\t\tIr=7\n");
}

TEST(HistoryFormat, OnlyTheFilesOfATestThatMovedChange) {
  Results results = run_of({with_ir("t::a", 10), with_ir("t::b", 10)});
  const auto before = record_files(results);
  results.commit = "abc";
  results.seconds = results.tests[0].seconds = 3;
  results.tests[1].counters[Counter::Ir] = 11;
  std::vector<std::string> changed;
  for (const auto& [path, text] : record_files(results)) {
    if (before.at(path) != text) changed.push_back(path);
  }
  EXPECT_THAT(changed,
              testing::ElementsAre("counters/" + bucket_of("t::b"), "sites/" + bucket_of("t::b")));
}

TEST(HistoryFormat, TheKeyFollowsTheInvocationButNotTheRestOfTheContext) {
  Results results = run_of({with_ir("t", 10)});
  const std::string key = record_key(results);
  results.conditions["t"].context["cores"] = "4";
  EXPECT_EQ(record_key(results), key);
  results.conditions["t"].context[std::string(invocation_key)] = "1";
  EXPECT_NE(record_key(results), key);
}

TEST(HistoryFormat, CountersSkipUnknownNamesAndRefuseDamage) {
  const Counters counters = parse_counters("Ir=0 later=3 peak_heap=9");
  EXPECT_EQ(counters, (Counters{{Counter::Ir, 0}, {Counter::peak_heap, 9}}));
  EXPECT_EQ(PackedCounters(counters).unpacked(), counters);
  for (const char* text : {"", "5", "Ir=", "Ir=-1", "Ir=9007199254740993"})
    EXPECT_NE(error_of([&] { parse_counters(text); }), "no error") << text;
  for (const char* text : {"", "t\t\tIr=1", "t\n"})
    EXPECT_NE(error_of([&] { read_counters_file(text, [](const auto&) {}); }), "no error") << text;
}

}  // namespace
}  // namespace grindgate
