#include "exec/outcome.h"

#include <gmock/gmock.h>

#include <csignal>

#include "exec/samples.h"

namespace grindgate {
namespace {

// `run` starts as a GoogleTest case that passed.
class OutcomeTest : public testing::Test {
 protected:
  void make_plain_program() {
    sample.program.framework = nullptr;
    sample.program.target.region.kind = RegionKind::process;
    run.plan.probe_selects_case = false;
    run.events = {};
  }
  // "<outcome>: <message>".
  std::string result() const {
    const CaseReport report = outcome_of(run);
    return std::string(name_in(outcome_names, report.outcome)) + ": " + report.message;
  }

  SampleProgram sample{&gtest(), {"A.a"}};
  ExitRules& rules = sample.program.target.rules;
  TestRun run{.plan = {&sample.program, Tool::callgrind, true},
              .test_case = sample.program.cases[0],
              .events = {.started = 1, .finished = 1},
              .image_count = 1};
};

using testing::StartsWith;

TEST_F(OutcomeTest, FollowsTheProbeAndTheExitCode) {
  EXPECT_EQ(result(), "measured: ");
  run.events.skipped = true;
  EXPECT_EQ(result(), "skipped: ");
  run.status.code = 1;
  EXPECT_EQ(result(), "failed: it failed with exit code 1");
  run.status.code = 0;
  run.events.failed = true;
  EXPECT_EQ(result(), "failed: it failed");
}

TEST_F(OutcomeTest, ATestThatDidNotRunToItsEndIsNotMeasured) {
  run.events.finished = 0;
  EXPECT_THAT(result(), StartsWith("failed: it left in mid-test"));
  run.events.started = 0;
  EXPECT_THAT(result(), StartsWith("refused: the framework never began this test"));
}

TEST_F(OutcomeTest, TellsACrashFromAnExitAndFromATimeout) {
  run.status.signal = SIGSEGV;
  EXPECT_THAT(result(), StartsWith("crashed: it crashed with SIGSEGV"));
  run.events.called_exit = true;
  EXPECT_THAT(result(), StartsWith("failed: it left in mid-test"));
  run.status.timed_out = true;
  EXPECT_THAT(result(), StartsWith("timed_out: "));
}

TEST_F(OutcomeTest, BelievesValgrindsErrorsInTheOutputOnlyIfNothingStarted) {
  run.output = "No space left on device";
  EXPECT_EQ(result(), "measured: ");
  run.image_count = 0;
  EXPECT_THAT(result(), StartsWith("refused: the disk is full"));
  run.image_count = 1;
  run.logs = {"unhandled instruction bytes: 0x62"};
  EXPECT_THAT(result(), StartsWith("refused: it uses an AVX-512"));
}

TEST_F(OutcomeTest, AnExitCodeOfZeroDoesNotReplaceAMissingReport) {
  run.plan.probe_selects_case = false;
  EXPECT_THAT(result(), StartsWith("refused: "));
}

TEST_F(OutcomeTest, RefusesARawExitOnlyOfASingleProcess) {
  make_plain_program();
  run.events.called_raw_exit = true;
  EXPECT_THAT(result(), StartsWith("refused: it left through _exit"));
  run.image_count = 2;
  EXPECT_EQ(result(), "measured: ");
}

TEST_F(OutcomeTest, WarnsOnlyOfWhatChangesTheProgramsBehaviour) {
  run.logs = {
      "==1== Command: ./t Setting %mxcsr\n--1-- warning: L3 cache found\n"
      "==1== brk segment overflow in thread #1: can't grow to 0x4849000\n"
      "--1-- WARNING: unhandled amd64-linux syscall: 435\n"
      "==1== Warning: noted but unhandled ioctl 0x7777 with no size/direction hints.\n"};
  EXPECT_THAT(warnings_of(run), testing::IsEmpty());
  run.events.failed = true;
  EXPECT_THAT(result(), StartsWith("failed: it failed\nValgrind said: noted but unhandled ioctl"));
  run.logs = {"==1== Warning: unimplemented fcntl command: 7777\n",
              "==2== Warning: unimplemented fcntl command: 7777\n"};
  EXPECT_THAT(warnings_of(run), testing::ElementsAre(testing::HasSubstr("use a newer Valgrind")));
}

TEST_F(OutcomeTest, AppliesCtestsProperties) {
  make_plain_program();
  rules.will_fail = true;
  EXPECT_EQ(result(), "failed: it passed, and WILL_FAIL is set");
  run.status.code = 77;
  EXPECT_EQ(result(), "measured: ");
  rules = {.skip_return_code = 77};
  EXPECT_EQ(result(), "skipped: ");
  run.output = "got {1}";
  rules = {.pass_patterns = {"t {1}$"}};
  EXPECT_EQ(result(), "measured: ");
  rules.fail_patterns = {"^got"};
  EXPECT_THAT(result(), StartsWith("failed: it failed: its output matches"));
  rules.fail_patterns = {"error"};
  run.output_is_cut = true;
  EXPECT_THAT(result(), StartsWith("refused: it prints more than"));
}

}  // namespace
}  // namespace grindgate
