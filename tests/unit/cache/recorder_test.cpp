#include "cache/recorder.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

namespace grindgate {
namespace {

class Recorded : public testing::Test {
 protected:
  using Kind = Access::Kind;

  Recorded() { std::filesystem::create_directory(sandbox); }

  Recording after(Kind kind, const std::string& path) const {
    Recording recording;
    record_access(recording, getpid(), {kind, path}, sandbox);
    return recording;
  }

  const TempFolder temp{canonical(std::filesystem::temp_directory_path()) / "recorder-XXXXXX"};
  const std::string root = temp.path();
  const std::string sandbox = root + "/box";
};

TEST_F(Recorded, NothingIsNotedOfTheProcessItselfOrItsSandbox) {
  for (const std::string& path :
       {sandbox, sandbox + "/a/../b", std::string("/dev/null"), std::string("/dev/fd/1"),
        std::string("/proc/self/comm"), "/proc/" + std::to_string(getpid()) + "/comm"}) {
    const Recording recording = after(Kind::write, path);
    EXPECT_EQ(recording.obstacle, "") << path;
    EXPECT_TRUE(recording.inputs.empty()) << path;
  }
}

TEST_F(Recorded, NoPathLeadsOutUnseen) {
  std::filesystem::create_directory_symlink(root, sandbox + "/link");
  for (const std::string& path : {sandbox + "/../a", sandbox + "/link/a", sandbox + "ed"}) {
    EXPECT_THAT(after(Kind::write, path).obstacle, testing::StartsWith("writes")) << path;
    EXPECT_EQ(after(Kind::read, path).inputs.size(), 1) << path;
  }
  std::filesystem::create_symlink("/proc/self/status", root + "/status");
  for (const char* path : {"/proc/self/cwd/a", "/proc/self/root/a", "/dev/fd/3/a", "/proc/self/.."})
    EXPECT_NE(after(Kind::read, path).obstacle, "") << path;
  EXPECT_NE(after(Kind::read, root + "/status").obstacle, "");
}

TEST_F(Recorded, CallsThatFailHarmlesslyAreLookups) {
  EXPECT_EQ(after(Kind::mkdir, root).inputs.size(), 1);
  EXPECT_NE(after(Kind::mkdir, root + "/new").obstacle, "");
  EXPECT_EQ(after(Kind::connect, root + "/fifo").inputs.size(), 1);
  ASSERT_EQ(mkfifo((root + "/fifo").c_str(), 0600), 0);
  EXPECT_NE(after(Kind::connect, root + "/fifo").obstacle, "");
  EXPECT_NE(after(Kind::read, root + "/fifo").obstacle, "");
}

TEST_F(Recorded, AFileThatAppearsBetweenTwoLookupsIsAnObstacle) {
  Recording recording = after(Kind::look, root + "/a");
  std::ofstream(root + "/a") << "1";
  record_access(recording, getpid(), {Kind::look, root + "/a"}, sandbox);
  EXPECT_THAT(recording.obstacle, testing::HasSubstr("changed during the run"));
}

TEST_F(Recorded, ARealCommandIsFollowedIntoItsChildren) {
  std::ofstream(root + "/data") << "text";
  Command command{{"/bin/sh", "-c", "cd ..; /bin/cat data > box/copy; /bin/cat box/copy"}, sandbox};
  Recorder recorder;
  recorder.watch(command, sandbox);
  recorder.begin_test(7);
  EXPECT_EQ(run_and_capture(command, 900).output, "text");
  const Recordings recordings = recorder.finish().at(7);
  const Recording& own = *recordings.at(1);
  EXPECT_EQ(recordings[0]->obstacle + own.obstacle, "");
  for (const std::string& path : {root + "/data", std::string("/bin/cat"), std::string("/bin/sh")})
    EXPECT_TRUE(own.inputs.contains({Kind::read, path})) << path;
}

}  // namespace
}  // namespace grindgate
