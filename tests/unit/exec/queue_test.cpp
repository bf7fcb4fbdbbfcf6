#include "exec/queue.h"

#include <gmock/gmock.h>

#include "exec/samples.h"

namespace grindgate {
namespace {

// Ends the session of a single job with `outcome`.
void end_with(Queue& queue, const Assignment& assignment, Outcome outcome) {
  assignment.job->mode = assignment.mode;
  assignment.job->report = {outcome};
  queue.finish(assignment, *assignment.job);
  queue.end_session(assignment);
}

struct UnforkedProgram : SampleProgram {
  explicit UnforkedProgram(const std::vector<std::string>& names) : SampleProgram(&gtest(), names) {
    program.target.isolation = Isolation::process;
  }
};

TEST(Queue, StartsTheLongestJobFirstAndCountsMassifAsFaster) {
  UnforkedProgram sample({"short", "long"});
  sample.program.target.tools = {Tool::callgrind, Tool::massif};
  sample.tests[0].expected_ir = 2e9;
  sample.tests[1].expected_ir = 4e9;
  Queue queue(sample.tests, 4, ignore_progress);
  std::vector<std::pair<std::size_t, Tool>> order;
  while (const auto next = queue.try_begin_session())
    order.emplace_back(next->job->test_index, next->job->tool);
  EXPECT_EQ(order,
            (decltype(order){
                {1, Tool::callgrind}, {0, Tool::callgrind}, {1, Tool::massif}, {0, Tool::massif}}));
}

// The tests whose jobs run before the queue runs dry, in order.
std::vector<std::size_t> run_all(Queue& queue) {
  std::vector<std::size_t> order;
  while (const auto next = queue.try_begin_session()) {
    order.push_back(next->job->test_index);
    queue.note_run(*next, *next->job);
    end_with(queue, *next, Outcome::measured);
  }
  return order;
}

TEST(Queue, FinishesASuspectAndHoldsTheRestUntilTheyAreReleased) {
  UnforkedProgram sample({"a", "b", "c"});
  sample.program.target.tools = {Tool::callgrind, Tool::massif};
  for (PlannedTest& test : sample.tests) test.expected_ir = 1e9;
  Queue queue(sample.tests, 1, ignore_progress);
  queue.hold_at_suspect([](const Job& job) { return job.test_index == 1; }, false);
  EXPECT_THAT(run_all(queue), testing::ElementsAre(0, 1, 1));
  EXPECT_TRUE(queue.holds_jobs());
  queue.release();
  EXPECT_THAT(run_all(queue), testing::ElementsAre(2, 0, 2));
  EXPECT_FALSE(queue.holds_jobs());
}

TEST(Queue, HoldsLittleWorkBackOnlyAtAnyCost) {
  const UnforkedProgram sample({"a", "b"});
  for (const bool at_any_cost : {false, true}) {
    Queue queue(sample.tests, 1, ignore_progress);
    queue.hold_all_but({1}, at_any_cost);
    EXPECT_EQ(run_all(queue).size(), at_any_cost ? 1 : 2);
  }
}

TEST(Queue, ConfirmsAFailureWhileNothingElseRuns) {
  const UnforkedProgram sample({"a", "b"});
  Queue queue(sample.tests, 2, ignore_progress);
  const Assignment first = queue.try_begin_session().value();
  const Assignment second = queue.try_begin_session().value();
  end_with(queue, first, Outcome::failed);
  EXPECT_FALSE(first.job->done);
  EXPECT_FALSE(queue.try_begin_session());
  end_with(queue, second, Outcome::measured);
  const Assignment again = queue.try_begin_session().value();
  EXPECT_EQ(again.mode, RunMode::alone);
  end_with(queue, again, Outcome::measured);
  EXPECT_TRUE(first.job->done);
  EXPECT_THAT(queue.notices(), testing::ElementsAre(testing::HasSubstr("unit::a could not be")));
  EXPECT_FALSE(queue.begin_session());
}

TEST(Queue, BelievesFailuresAfterFiveUnlessOneWasRefuted) {
  for (const bool refute_first : {false, true}) {
    const UnforkedProgram sample({"1", "2", "3", "4", "5", "6", "7", "8"});
    Queue queue(sample.tests, 2, ignore_progress);
    int second_runs = 0;
    while (const auto next = queue.try_begin_session()) {
      const bool passes = next->mode == RunMode::alone && ++second_runs == 1 && refute_first;
      end_with(queue, *next, passes ? Outcome::measured : Outcome::failed);
    }
    EXPECT_EQ(second_runs, refute_first ? 8 : 5);
    for (const Job& job : queue.jobs()) EXPECT_TRUE(job.done);
  }
}

TEST(Queue, ATimeoutIsFinalAndDropsTheOtherToolsJob) {
  UnforkedProgram sample({"a"});
  sample.program.target.tools = {Tool::callgrind, Tool::massif};
  Queue queue(sample.tests, 2, ignore_progress);
  const Assignment first = queue.try_begin_session().value();
  end_with(queue, first, Outcome::timed_out);
  EXPECT_TRUE(first.job->done);
  EXPECT_FALSE(queue.try_begin_session());
}

TEST(Queue, KeepsApartRunsThatMustNotOverlap) {
  UnforkedProgram locked({"a", "b"});
  locked.program.target.locks = {"database"};
  UnforkedProgram serial({"a", "b"});
  serial.program.target.serial = true;
  SampleProgram plain(nullptr, {""});
  plain.program.target.tools = {Tool::callgrind, Tool::massif};
  for (const auto* tests : {&locked.tests, &serial.tests, &plain.tests}) {
    Queue queue(*tests, 2, ignore_progress);
    const Assignment first = queue.try_begin_session().value();
    EXPECT_FALSE(queue.try_begin_session());
    end_with(queue, first, Outcome::measured);
    EXPECT_TRUE(queue.try_begin_session());
  }
}

TEST(Queue, StartsASecondServerOnlyForEnoughWork) {
  for (const std::size_t count : {19, 20}) {
    const SampleProgram sample(&gtest(), std::vector<std::string>(count, "A.a"));
    Queue queue(sample.tests, 2, ignore_progress);
    EXPECT_EQ(queue.try_begin_session().value().mode, RunMode::fork_at_test);
    EXPECT_EQ(queue.try_begin_session().has_value(), count == 20);
  }
}

TEST(Queue, StartsNoSecondServerForJobsThatProvedShort) {
  for (const double seconds : {0.1, 0.2}) {
    const SampleProgram sample(&gtest(), std::vector<std::string>(101, "A.a"));
    Queue queue(sample.tests, 2, ignore_progress);
    const Assignment first = queue.try_begin_session().value();
    queue.note_start_up(first, 1.5);
    Job& job = *queue.claim(first, [](const Job&) { return true; });
    job.seconds = seconds;
    queue.note_run(first, job);
    EXPECT_EQ(queue.try_begin_session().has_value(), seconds == 0.2);
  }
}

TEST(Queue, GivesNoWorkAfterAStop) {
  const UnforkedProgram sample({"a", "b"});
  Queue queue(sample.tests, 2, ignore_progress);
  const Assignment first = queue.try_begin_session().value();
  queue.stop();
  queue.put_back(first, {first.job}, RunMode::own_process, "");
  EXPECT_FALSE(queue.begin_session());
}

}  // namespace
}  // namespace grindgate
