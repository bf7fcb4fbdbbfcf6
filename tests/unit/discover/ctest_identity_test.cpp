#include "discover/ctest/identity.h"

#include <gmock/gmock.h>

namespace grindgate::ctest {
namespace {

using testing::ElementsAre;

std::vector<Identity> identified(const std::vector<Entry>& tests) {
  return identify(tests, "/b",
                  {[](const std::string& path, const Framework&) { return path == "/b/catch"; },
                   [](const std::string& path) { return path.substr(path.rfind('/') + 1); }});
}

std::vector<std::string> ids_of(const std::vector<Entry>& tests) {
  std::vector<std::string> ids;
  for (const Identity& identity : identified(tests)) ids.push_back(identity.id());
  return ids;
}

Entry found(std::string name, std::vector<std::string> command) {
  return {.name = std::move(name), .command = std::move(command), .discovered = true};
}

Entry gtest_case(const std::string& binary, const std::string& name) {
  return found(name, {binary, "--gtest_filter=" + name, "--gtest_also_run_disabled_tests"});
}

TEST(CtestIdentity, TakesACasesNameFromItsCommand) {
  const auto identities = identified({
      found("Ty.W<int>", {"/bin/launch", "/b/unit", "--gtest_filter=Ty/0.W",
                          "--gtest_also_run_disabled_tests", "--gtest_output=xml:/b/x.xml", "-v"}),
      found("p.a, [b]", {"/b/catch", R"(a\, \[b\])", "-v", "--reporter junit", "--out /b/a", ""}),
      found("a, b", {"/b/doc", R"(--test-case=a\, b)", "--reporters=junit", "--out=/b/a.xml"}),
  });
  EXPECT_EQ(identities[0].id(), "unit::Ty/0.W");
  EXPECT_THAT(identities[0].command, ElementsAre("/bin/launch", "/b/unit", "-v"));
  EXPECT_EQ(identities[1].id(), "catch::a, [b]");
  EXPECT_THAT(identities[1].command, ElementsAre("/b/catch", "-v"));
  EXPECT_EQ(identities[2].id(), "doc::a, b");
  EXPECT_THAT(identities[2].command, ElementsAre("/b/doc"));
}

TEST(CtestIdentity, LeavesOtherCommandsWhole) {
  EXPECT_THAT(ids_of({found("big", {"/b/convert", "big"}),
                      {.name = "fast", .command = {"/b/catch", "fast"}},
                      {.name = "mine", .command = {"/b/unit", "--gtest_filter=A.B"}},
                      {.name = "*/A.B/*", .command = {"/b/unit", "--gtest_filter=*/A.B/*"}},
                      {.name = "A.C", .command = {"/b/unit", "--gtest_filter=A.C"}}}),
              ElementsAre("big", "fast", "mine", "*/A.B/*", "unit::A.C"));
}

TEST(CtestIdentity, MakesNamesUnique) {
  const auto plain = [](const char* name, const char* folder) {
    return Entry{.name = name, .command = {"/bin/true"}, .working_directory = folder};
  };
  EXPECT_THAT(ids_of({plain("t", "/b/x"), plain("t", "/b/y"), plain("t", "/b"), plain("t", "/src"),
                      plain("a::b:", "/b"), plain("a.b.", "/b"), plain("unit", "/b"),
                      gtest_case("/b/unit", "A.B"), gtest_case("/b/x/u", "A.B"),
                      gtest_case("/b/y/u", "A.B")}),
              ElementsAre("x/t", "y/t", "t", "t#2", "a.b.", "a.b.#2", "unit#2", "unit::A.B",
                          "x/u::A.B", "y/u::A.B"));
}

TEST(CtestIdentity, KeepsABinarysNameBesideAProgramInAnotherFolder) {
  EXPECT_THAT(ids_of({{.name = "unit", .command = {"/b/bin/unit"}, .working_directory = "/b/tests"},
                      gtest_case("/b/bin/unit", "A.B")}),
              ElementsAre("unit#2", "unit::A.B"));
}

TEST(CtestIdentity, GivesACaseASecondIdOnlyIfItRunsInASecondWay) {
  std::vector<Entry> tests(3, gtest_case("/b/unit", "A.B"));
  tests[2].environment = {"MODE=2"};
  EXPECT_THAT(ids_of(tests), ElementsAre("unit::A.B", "unit::A.B", "unit#2::A.B"));
}

TEST(CtestIdentity, KnowsGatesAndPlaceholders) {
  const auto identities = identified({
      {.name = "perf", .command = {"/bin/env", "/p/grindgate", "run", "/b/t", "--cdash"}},
      {.name = "grindgate.t", .labels = {"grindgate"}},
      {.name = "chosen", .command = {"/b/t"}, .labels = {"grindgate"}},
      found("unit_NOT_BUILT-b12d07c", {}),
  });
  EXPECT_EQ(identities[0].role, Role::gate);
  EXPECT_EQ(identities[0].target, "t");
  EXPECT_EQ(identities[1].role, Role::gate);
  EXPECT_EQ(identities[2].role, Role::program);
  EXPECT_EQ(identities[3].role, Role::placeholder);
  EXPECT_EQ(identities[3].target, "unit");
}

}  // namespace
}  // namespace grindgate::ctest
