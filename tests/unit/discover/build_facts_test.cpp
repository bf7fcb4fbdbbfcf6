#include "discover/build_facts.h"

#include <gmock/gmock.h>

#include "discover/launchers.h"

namespace grindgate {
namespace {

using testing::ElementsAre;

TEST(CodeGeneration, KeepsOnlyTheFlagsThatChangeTheCode) {
  EXPECT_EQ(code_generation_of("GNU C++17 12.2.0 -mtune=generic -g -O2 -std=c++17 -fPIC "
                               "-ffile-prefix-map=/a=. -frandom-seed=x.o -fdiagnostics-color"),
            "GNU C++17 12.2.0 -mtune=generic -O2 -fPIC");
  EXPECT_EQ(code_generation_of("GNU C17 12.2.0 -march=x86-64 -g"),
            "GNU C17 12.2.0 -march=x86-64 -O0");
  EXPECT_EQ(code_generation_of("clang version 14.0.6 /usr/bin/clang -O1 -I /a a.c -o a.o"),
            "clang version 14.0.6 -O1");
  EXPECT_EQ(code_generation_of("clang version 14.0.6"), "clang version 14.0.6");
}

TEST(Launchers, AreFoldedIntoTheTarget) {
  Target target{
      .command = {"/usr/bin/cmake", "-E", "chdir", "a", "env", "-C", "b", "X=1", "./t", "-v"},
      .working_directory = "/build"};
  unwrap_launchers(target);
  EXPECT_THAT(target.command, ElementsAre("/build/a/b/./t", "-v"));
  EXPECT_EQ(target.working_directory, "/build/a/b");
  EXPECT_THAT(target.env, ElementsAre(testing::Pair("X", "1")));
}

TEST(Launchers, AreTheSystemsProgramsAndNotTheProjects) {
  EXPECT_TRUE(is_launcher({"/opt/bin/cmake", "-DA=1", "-P", "run.cmake"}));
  EXPECT_TRUE(is_launcher({"/usr/bin/timeout", "5", "./t"}));
  EXPECT_FALSE(is_launcher({"/build/timeout"}));
  EXPECT_FALSE(is_launcher({"/opt/bin/cmake", "-E", "compare_files", "a", "b"}));
}

}  // namespace
}  // namespace grindgate
