#include "discover/ctest/fixtures.h"

#include <gmock/gmock.h>

namespace grindgate::ctest {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(CtestFixtures, FollowsFixturesThatNeedFixtures) {
  const std::vector<Entry> tests = {
      {.name = "stop", .cleans_up = {"server"}, .after = {"start", "fill", "empty"}},
      {.name = "empty", .needs = {"server"}, .cleans_up = {"data"}, .after = {"query", "other"}},
      {.name = "fill", .sets_up = {"data"}, .needs = {"server"}, .after = {"start"}},
      {.name = "start", .sets_up = {"server"}},
      {.name = "query", .needs = {"data"}, .after = {"fill"}},
      {.name = "other", .needs = {"data"}, .after = {"fill"}},
      {.name = "unused", .sets_up = {"cache"}},
      {.name = "off", .disabled = true, .sets_up = {"data"}}};
  const RunOrder around = run_order(tests, std::vector(tests.size(), true), {4});
  EXPECT_THAT(around.before, ElementsAre(3, 2));
  EXPECT_THAT(around.after, ElementsAre(1, 0));
}

TEST(CtestFixtures, RunsADependencyFirstOnlyIfItIsSelected) {
  const std::vector<Entry> tests = {{.name = "read", .after = {"write", "absent"}},
                                    {.name = "write"}};
  EXPECT_THAT(run_order(tests, {true, true}, {0, 1}).before, ElementsAre(1));
  EXPECT_THAT(run_order(tests, {true, false}, {0}).before, IsEmpty());
}

TEST(CtestFixtures, EndsOnACycle) {
  const std::vector<Entry> tests = {{.name = "a", .after = {"b"}}, {.name = "b", .after = {"a"}}};
  EXPECT_THAT(run_order(tests, {true, true}, {0}).before, ElementsAre(1, 0));
}

}  // namespace
}  // namespace grindgate::ctest
