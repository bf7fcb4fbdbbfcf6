#include "discover/ctest/listing.h"

#include <gmock/gmock.h>

#include "util/error.h"

namespace grindgate::ctest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

TEST(CtestListing, ReadsPropertiesBetweenMessages) {
  const auto tests = read_listing(R"(CMake Warning: no tests in {this} one
{
  "kind" : "ctestInfo",
  "tests" : [
    {"backtrace" : 1, "name" : "\u00e9", "command" : ["/bin/t", ""], "properties" : [
      {"name" : "TIMEOUT", "value" : 2.5}, {"name" : "SKIP_RETURN_CODE", "value" : 0},
      {"name" : "WILL_FAIL", "value" : true}, {"name" : "RESOURCE_LOCK", "value" : ["a", "b"]},
      {"name" : "THE_USERS_OWN", "value" : {}}]},
    {"name" : "t_NOT_BUILT"}
  ]
}
a late message
)");
  ASSERT_EQ(tests.size(), 2U);
  EXPECT_EQ(tests[0].name, "é");
  EXPECT_THAT(tests[0].command, ElementsAre("/bin/t", ""));
  EXPECT_EQ(tests[0].timeout, 2.5);
  EXPECT_EQ(tests[0].rules, (ExitRules{.skip_return_code = 0, .will_fail = true}));
  EXPECT_THAT(tests[0].locks, ElementsAre("a", "b"));
  EXPECT_FALSE(tests[0].discovered);
  EXPECT_TRUE(tests[1].discovered);
  EXPECT_TRUE(tests[1].command.empty());
}

TEST(CtestListing, RefusesAnythingElse) {
  for (const char* text : {"", "\n}", "\n}\n{", "{}", "{\n\"tests\": [{}]\n}", "{\n\"tests\": ["}) {
    EXPECT_THAT([&] { read_listing(text); }, ThrowsMessage<Error>(HasSubstr("list of tests")))
        << text;
  }
}

TEST(CtestListing, TellsTestsOfOneNameApart) {
  const std::vector<Entry> all = {{.name = "t", .working_directory = "/a"},
                                  {.name = "t", .working_directory = "/b"}};
  EXPECT_THAT(listed_in(all, {all[1]}), ElementsAre(false, true));
}

TEST(CtestVariables, ModifiesInOrder) {
  const Variables variables =
      variables_of({.environment = {"A=1=2", "B=kept", "C=x", "BARE"},
                    .modifications = {"B=set:lost", "B=reset:", "C=unset:", "C=cmake_list_append:y",
                                      "C=cmake_list_prepend:z", "PATH=path_list_prepend:/a:/b",
                                      "D=string_append:1", "D=string_prepend:0",
                                      "HOME=unset:", "TZ=set:x", "TZ=reset:"}},
                   {{"PATH", "/bin"}, {"HOME", "/home"}, {"TZ", "UTC"}, {"C", "outer"}});
  EXPECT_THAT(variables.set, ElementsAre(Pair("A", "1=2"), Pair("B", "kept"), Pair("C", "z;y"),
                                         Pair("D", "01"), Pair("PATH", "/a:/b:/bin")));
  EXPECT_THAT(variables.unset, ElementsAre("BARE", "HOME"));
}

TEST(CtestVariables, RefusesABadModification) {
  for (const char* entry : {"A", "A=1", "A:b=c", "A=append:1", "A=string_add:1"}) {
    EXPECT_THAT([&] { variables_of({.modifications = {entry}}, {}); },
                ThrowsMessage<Error>(HasSubstr(entry)));
  }
}

TEST(CtestCache, FindsAnEntryByItsWholeName) {
  const char* cache = "//A: x=1\nA_B:STRING=2\r\nA:INTERNAL=/a b=c\r\n";
  EXPECT_EQ(cache_entry(cache, "A"), "/a b=c");
  EXPECT_EQ(cache_entry(cache, "B"), "");
}

}  // namespace
}  // namespace grindgate::ctest
