#include "exec/trace.h"

#include <gmock/gmock.h>

#include <csignal>

#include "exec/samples.h"
#include "os/files.h"

namespace grindgate {
namespace {

TEST(ProbeMessage, IsParsedByItsKind) {
  const auto question = std::get<protocol::Question>(*protocol::parse_message("7 0 ?taA b.c"));
  EXPECT_EQ(std::tuple(question.pid, question.point, question.lost_by_fork, question.name),
            std::tuple(7, protocol::Point::test, protocol::Hazard::timer, "A b.c"));
  EXPECT_EQ(std::get<protocol::ForkExit>(*protocol::parse_message("7 0 d256")).wait_status, 256);
  EXPECT_EQ(std::get<protocol::ForkExit>(*protocol::parse_message("7 0 d")).wait_status, SIGKILL);
  for (const char* line : {"", "7 0", "x 0 s", "7 0 ?t"})
    EXPECT_FALSE(protocol::parse_message(line)) << line;
}

TEST(Trace, FollowsForksAndExecsInsideTheRegion) {
  Trace trace("/");
  record_lines(trace, {"1 0 i/server"});
  trace.begin_test();
  record_lines(trace, {"2 0 f1", "2 0 (", "3 0 f2", "3 0 (100", "4 0 f3", "4 0 (20",
                       "4 0 x/bin/sort", "4 1 i/bin/sort", "2 0 x/none", "2 0 y", "2 0 )"});
  const auto images = trace.test_images();
  ASSERT_EQ(images.size(), 4U);
  EXPECT_EQ(std::tuple(images[0].label, images[0].path, images[0].exec_path),
            std::tuple("test", "/server", ""));
  EXPECT_TRUE(images[0].counted && !images[0].region_is_open);
  EXPECT_EQ(std::tuple(images[2].region_opener, images[2].forks_in_region, images[2].ballast),
            std::tuple("2.000", 2, 120U));
  EXPECT_EQ(std::tuple(images[3].label, images[3].region_opener),
            std::tuple("fork 2, exec sort", "4.001"));
  trace.end_test();
  EXPECT_EQ(trace.images().size(), 1U);
}

TEST(Trace, AChildInheritsTheRegionThatItsParentHasLeftSince) {
  Trace trace("/");
  record_lines(trace, {"1 0 i/test", "1 0 (", "1 0 )", "2 0 f1", "2 0 (100", "3 0 f2", "3 0 ("});
  const auto inherited = [&](std::size_t i) {
    const Image& image = trace.images().at(i);
    return std::tuple(image.region_opener, image.forks_in_region, image.ballast);
  };
  EXPECT_EQ(inherited(1), std::tuple("1.000", 1, 100U));
  EXPECT_EQ(inherited(2), std::tuple("3.000", 0, 0U));
}

TEST(Trace, IgnoresWhatADeathTestsChildSaysOfTheTest) {
  Trace trace("/");
  record_lines(trace, {"1 0 i/test", "1 0 s", "2 0 f1", "2 0 F", "2 0 S", "2 0 q", "2 0 e"});
  EXPECT_FALSE(trace.events.failed || trace.events.skipped || trace.events.called_exit);
  EXPECT_EQ(trace.events.finished, 0);
  record_lines(trace, {"1 0 F", "1 0 q"});
  EXPECT_TRUE(trace.events.failed && trace.events.called_exit);
}

TEST(Trace, ASkipOrAnExitOutsideTheTestIsNotTheTests) {
  Trace trace("/");
  record_lines(trace, {"1 0 i/test", "1 0 S", "1 0 s", "1 0 e", "1 0 S", "1 0 q"});
  EXPECT_FALSE(trace.events.skipped || trace.events.called_exit);
}

TEST(Trace, FindsARelativeLibraryInTheProgramsWorkingDirectory) {
  const TempFolder folder(std::filesystem::temp_directory_path() / "trace-XXXXXX");
  write_atomically(folder.path() / "my lib.so", "");
  Trace trace(folder.path());
  record_lines(trace, {"1 0 i/test", "1 0 l4096 ./my lib.so", "1 0 l8192 linux-vdso.so.1"});
  EXPECT_THAT(trace.images()[0].objects,
              testing::ElementsAre(testing::Pair(4096U, canonical(folder.path() / "my lib.so"))));
}

}  // namespace
}  // namespace grindgate
