#include "exec/worker.h"

#include <gmock/gmock.h>

#include <csignal>
#include <memory>

#include "exec/samples.h"
#include "util/error.h"

namespace grindgate {
namespace {

using protocol::Answer;
using protocol::Event;
using protocol::Hazard;
using protocol::Point;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using State = Worker::State;

class FakeSession final : public Session {
 public:
  explicit FakeSession(const SessionPlan& how) : Session(how, 1024) {}

  void select_case(const Case& wanted) override { selected = wanted.name; }
  void begin_test() override {}
  void end_test() override {}
  void end_suite() override { trace.end_suite(); }
  std::vector<std::string> logs() const override { return {}; }
  std::string take_report() override { return ""; }
  Figures collect_figures(std::size_t) override {
    if (!instructions) throw refusal("no profile");
    return {.counters = {{Counter::Ir, *instructions}}};
  }

  std::string selected;
  std::optional<std::uint64_t> instructions = 1000;
};

// Plays the probe's part. The program's first process is 1, a suite's is 2 and a test's is 3.
class WorkerTest : public testing::Test {
 protected:
  void use(const Framework* framework, const std::vector<std::string>& names) {
    sample = std::make_unique<SampleProgram>(framework, names);
  }

  // Ends the previous session, if there was one, and begins the queue's next.
  void begin(bool program_starts = true) {
    if (queue) queue->end_session(assignment);
    if (!queue) queue = std::make_unique<Queue>(sample->tests, 1, ignore_progress);
    assignment = queue->try_begin_session().value();
    session = std::make_unique<FakeSession>(plan_for(assignment));
    worker = std::make_unique<Worker>(*queue, assignment, *session);
    if (program_starts) tell(1, Event::image);
  }

  void tell(pid_t pid, Event event, std::uint64_t number = 0) {
    session->trace.record({pid, 0, event, "", number});
  }
  Answer ask(pid_t pid, Point point, const std::string& name = "", Hazard hazard = Hazard::none) {
    return worker->on_question({pid, point, hazard, name});
  }

  void enter_suite(const std::string& name) {
    ASSERT_EQ(ask(1, Point::suite, name), Answer::run_forked);
    tell(2, Event::fork, 1);
  }
  void enter_test(const std::string& name) {
    ASSERT_EQ(ask(2, Point::test, name), Answer::run_forked);
    tell(3, Event::fork, 2);
    tell(3, Event::started);
  }
  void pass_test(const std::string& name) {
    enter_test(name);
    tell(3, Event::finished);
    worker->on_fork_exit({});
  }
  void pass_suite(const std::string& suite, const std::vector<std::string>& names) {
    enter_suite(suite);
    for (const std::string& name : names) pass_test(name);
    worker->on_fork_exit({});
  }

  const Job& job(std::size_t index) const { return queue->jobs().at(index); }
  std::vector<std::string> waiting(RunMode mode) const { return waiting_in(assignment, mode); }

  std::unique_ptr<SampleProgram> sample =
      std::make_unique<SampleProgram>(&gtest(), std::vector<std::string>{"A.1", "A.2", "B.1"});
  std::unique_ptr<Queue> queue;
  Assignment assignment;
  std::unique_ptr<FakeSession> session;
  std::unique_ptr<Worker> worker;
};

TEST_F(WorkerTest, GoesThroughItsStatesAndSparesOnlyWaitingServers) {
  begin();
  EXPECT_EQ(worker->state(), State::starting);
  EXPECT_EQ(ask(1, Point::main), Answer::run_here);
  EXPECT_EQ(worker->state(), State::serving);
  EXPECT_EQ(ask(1, Point::suite, "Unselected"), Answer::pass_over);
  EXPECT_THAT(worker->waiting_servers(), IsEmpty());
  enter_suite("A");
  EXPECT_EQ(worker->state(), State::in_suite);
  enter_test("A.1");
  EXPECT_EQ(worker->state(), State::in_test);
  EXPECT_THAT(worker->waiting_servers(), ElementsAre(1, 2));
  tell(3, Event::finished);
  worker->on_fork_exit({});
  EXPECT_EQ(worker->state(), State::in_suite);
  EXPECT_THAT(worker->waiting_servers(), ElementsAre(1));
  EXPECT_EQ(ask(2, Point::test, "A.1"), Answer::pass_over);
  worker->on_fork_exit({});
  EXPECT_EQ(worker->state(), State::serving);
  worker->on_session_exit({});
  EXPECT_EQ(worker->state(), State::ended);
}

TEST_F(WorkerTest, APassCountsOnlyAfterTheGlobalTearDown) {
  begin();
  pass_suite("A", {"A.1", "A.2"});
  pass_suite("B", {"B.1"});
  EXPECT_FALSE(job(0).done);
  worker->on_session_exit({});
  for (const Job& each : queue->jobs()) {
    EXPECT_TRUE(each.done);
    EXPECT_EQ(each.report.outcome, Outcome::measured);
    EXPECT_EQ(each.figures.counters.at(Counter::Ir), 1000U);
  }
  EXPECT_THAT(queue->notices(), IsEmpty());
}

TEST_F(WorkerTest, AFailedSuiteTearDownDiscardsOnlyThatSuite) {
  begin();
  pass_suite("B", {"B.1"});
  enter_suite("A");
  pass_test("A.1");
  pass_test("A.2");
  tell(2, Event::failure);
  worker->on_fork_exit({});
  worker->on_session_exit({});
  EXPECT_THAT(waiting(RunMode::fork_before_main), ElementsAre("A.1", "A.2"));
  EXPECT_FALSE(job(0).done);
  EXPECT_TRUE(job(2).done);
  EXPECT_THAT(queue->notices(), ElementsAre(HasSubstr("the set-up or tear-down of A failed")));
}

TEST_F(WorkerTest, AFailedGlobalSetUpDiscardsEveryPass) {
  begin();
  tell(1, Event::failure);
  pass_suite("A", {"A.1", "A.2"});
  pass_suite("B", {"B.1"});
  worker->on_session_exit({});
  EXPECT_THAT(waiting(RunMode::fork_before_main), ElementsAre("A.1", "A.2", "B.1"));
}

TEST_F(WorkerTest, ACrashInTheGlobalTearDownDiscardsEveryPass) {
  begin();
  pass_suite("A", {"A.1", "A.2"});
  worker->on_session_exit({.signal = SIGSEGV});
  EXPECT_THAT(waiting(RunMode::fork_before_main), UnorderedElementsAre("A.1", "A.2", "B.1"));
}

TEST_F(WorkerTest, AFailedTestIsRunAgainAloneAndDoesNotFailItsSuite) {
  begin();
  enter_suite("A");
  enter_test("A.1");
  tell(3, Event::failure);
  tell(3, Event::finished);
  worker->on_fork_exit({});
  pass_test("A.2");
  worker->on_fork_exit({});
  pass_suite("B", {"B.1"});
  worker->on_session_exit({});
  EXPECT_THAT(waiting(RunMode::alone), ElementsAre("A.1"));
  EXPECT_TRUE(job(1).done);

  begin();
  EXPECT_EQ(worker->state(), State::in_test);
  EXPECT_EQ(ask(1, Point::suite, "B"), Answer::pass_over);
  EXPECT_EQ(ask(1, Point::suite, "A"), Answer::run_here);
  EXPECT_EQ(ask(1, Point::test, "A.2"), Answer::pass_over);
  EXPECT_EQ(ask(1, Point::test, "A.1"), Answer::run_here);
  tell(1, Event::started);
  tell(1, Event::finished);
  EXPECT_EQ(ask(1, Point::test, "A.1"), Answer::pass_over);
  worker->on_session_exit({});
  EXPECT_TRUE(job(0).done);
  EXPECT_EQ(job(0).report.outcome, Outcome::measured);
}

TEST_F(WorkerTest, NeverForksWhereAForkWouldLoseSomething) {
  begin();
  enter_suite("A");
  EXPECT_EQ(ask(2, Point::test, "A.1", Hazard::thread), Answer::pass_over);
  EXPECT_THAT(waiting(RunMode::fork_before_main), ElementsAre("A.1", "A.2"));
  worker->on_fork_exit({});
  EXPECT_EQ(ask(1, Point::suite, "B", Hazard::timer), Answer::pass_over);
  worker->on_session_exit({});

  begin();
  EXPECT_EQ(ask(1, Point::main, "", Hazard::child), Answer::pass_over);
  EXPECT_THAT(waiting(RunMode::own_process), ElementsAre("A.1", "A.2", "B.1"));
  EXPECT_THAT(queue->notices(), ElementsAre(HasSubstr("a child process exists before main"),
                                            HasSubstr("thread is running after the set-up of A"),
                                            HasSubstr("timer is running after the global set-up")));
}

TEST_F(WorkerTest, AHungSetUpTimesOutItsTestsWithoutASecondTry) {
  begin();
  enter_suite("A");
  worker->on_fork_exit({.timed_out = true});
  for (const std::size_t index : {0, 1}) {
    EXPECT_TRUE(job(index).done);
    EXPECT_EQ(job(index).report.outcome, Outcome::timed_out);
  }
  EXPECT_THAT(waiting(RunMode::fork_at_test), ElementsAre("B.1"));
}

TEST_F(WorkerTest, AServerThatDiesInATestConfirmsNothing) {
  begin();
  enter_suite("A");
  pass_test("A.1");
  enter_test("A.2");
  worker->on_session_exit({.signal = SIGKILL});
  EXPECT_THAT(waiting(RunMode::fork_before_main), ElementsAre("A.1"));
  EXPECT_THAT(waiting(RunMode::alone), ElementsAre("A.2"));
  EXPECT_THAT(waiting(RunMode::fork_at_test), ElementsAre("B.1"));
}

TEST_F(WorkerTest, APassWithoutFiguresIsRefused) {
  begin();
  enter_suite("A");
  session->instructions.reset();
  pass_test("A.1");
  session->instructions = 0;
  pass_test("A.2");
  EXPECT_EQ(job(0).report.outcome, Outcome::refused);
  EXPECT_EQ(job(0).report.message, "no profile");
  EXPECT_EQ(job(1).report.outcome, Outcome::refused);
  EXPECT_THAT(job(1).report.message, HasSubstr("never entered"));
}

TEST_F(WorkerTest, TriesEachMarkerConventionBeforeItRefuses) {
  use(nullptr, {""});
  sample->program.target.region.kind = RegionKind::markers;
  for (const auto markers :
       {MarkerConvention::both_kinds, MarkerConvention::start_and_stop, MarkerConvention::toggle}) {
    begin();
    EXPECT_EQ(session->plan.markers, markers);
    session->instructions = 0;
    worker->on_session_exit({});
  }
  EXPECT_TRUE(job(0).done);
  EXPECT_THAT(job(0).report.message, HasSubstr("never entered"));
}

TEST_F(WorkerTest, SelectsByArgumentsIfTestsRunWithoutTheProbeAsking) {
  begin();
  ask(1, Point::main);
  session->output.append(gtest().test_started_line);
  worker->on_session_exit({});
  begin();
  EXPECT_EQ(assignment.mode, RunMode::fork_before_main);
  EXPECT_FALSE(session->plan.probe_selects_case);
  EXPECT_EQ(ask(1, Point::main), Answer::run_forked);
  EXPECT_EQ(session->selected, "A.1");
}

TEST_F(WorkerTest, SelectsByArgumentsIfThePlaceholderWasNotReplaced) {
  use(&doctest(), {"one"});
  begin();
  EXPECT_EQ(ask(1, Point::cases), Answer::run_forked);
  EXPECT_EQ(session->selected, "one");
  worker->on_fork_exit({.code = 1});
  EXPECT_FALSE(assignment.group->probe_selects_case);
  EXPECT_THAT(waiting(RunMode::fork_before_main), ElementsAre("one"));
}

TEST_F(WorkerTest, ASetUpSelectsNoCaseIfATestCouldNotBeSkipped) {
  use(&gtest(), {""});
  sample->program.target.region.kind = RegionKind::setup;
  sample->program.forks_at_tests = false;
  begin();
  tell(1, Event::started);
  worker->on_session_exit({});
  EXPECT_FALSE(job(0).done);
  begin();
  EXPECT_TRUE(session->plan.selects_no_case);
  session->instructions = 0;
  worker->on_session_exit({});
  EXPECT_EQ(job(0).report.outcome, Outcome::measured);
  EXPECT_THAT(job(0).report.message, HasSubstr("leave out its global and suite set-up"));
}

class ForkedSetupTest : public WorkerTest {
 protected:
  ForkedSetupTest() {
    setup.target.region.kind = RegionKind::setup;
    setup.forks_at_tests = false;
    setup.setup_of = &sample->program;
    sample->tests.push_back({"unit::(set-up)", &setup, &no_case});
  }
  void fork_setup() {
    begin();
    ASSERT_EQ(ask(1, Point::start), Answer::run_forked);
    tell(2, Event::fork, 1);
  }

  Program setup = sample->program;
  const Case no_case;
};

TEST_F(ForkedSetupTest, TheServerGoesOnToTheTests) {
  fork_setup();
  EXPECT_TRUE(session->plan.measures_setup());
  EXPECT_THAT(worker->waiting_servers(), ElementsAre(1));
  worker->on_fork_exit({});
  EXPECT_TRUE(job(3).done);
  EXPECT_EQ(job(3).report.outcome, Outcome::measured);
  EXPECT_EQ(ask(1, Point::start), Answer::run_here);
  pass_suite("A", {"A.1", "A.2"});
  pass_suite("B", {"B.1"});
  worker->on_session_exit({});
  for (const Job& each : queue->jobs()) EXPECT_TRUE(each.done);
}

TEST_F(ForkedSetupTest, AFailureIsRunAgainInAProcessOfItsOwn) {
  fork_setup();
  worker->on_fork_exit({.code = 1});
  EXPECT_FALSE(job(3).done);
  EXPECT_EQ(ask(1, Point::start), Answer::run_here);
}

TEST_F(ForkedSetupTest, TheTestsKeepWaitingIfItEndsTheServer) {
  fork_setup();
  worker->on_session_exit({.signal = SIGKILL});
  EXPECT_THAT(waiting(RunMode::fork_at_test), ElementsAre("A.1", "A.2", "B.1"));
  EXPECT_THAT(queue->notices(), IsEmpty());
}

TEST_F(ForkedSetupTest, ASetUpWithOtherLocksIsNotForked) {
  setup.target.locks = {"database"};
  begin();
  EXPECT_EQ(ask(1, Point::start), Answer::run_here);
}

TEST_F(WorkerTest, AProgramThatDoesNotStartFailsItsOtherTestsAtOnce) {
  sample->program.target.isolation = Isolation::process;
  begin(false);
  worker->on_session_exit({.code = 127});
  for (const Job& each : queue->jobs()) {
    EXPECT_TRUE(each.done);
    EXPECT_THAT(each.report.message, HasSubstr("did not start under Valgrind"));
  }
}

}  // namespace
}  // namespace grindgate
