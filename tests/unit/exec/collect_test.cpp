#include "exec/collect.h"

#include <gmock/gmock.h>

#include <sstream>

#include "errors.h"
#include "exec/kept_profiles.h"
#include "exec/samples.h"
#include "os/gzip.h"
#include "store/json.h"

namespace grindgate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string callgrind_text(int instructions, const std::string& function = "work",
                           const std::string& object = "/build/test") {
  return fmt::format(
      "desc: I1 cache: 32768 B, 64 B, 8-way associative\n"
      "desc: D1 cache: 32768 B, 64 B, 8-way associative\n"
      "desc: LL cache: 8388608 B, 64 B, 16-way associative\n"
      "events: Ir\nob={}\nfn={}\n1 {}\ntotals: {}\n",
      object, function, instructions, instructions);
}

// A massif file with a snapshot for each tree, which has only a root: its amount and its title.
std::string massif_text(const std::vector<std::pair<int, std::string>>& trees,
                        const std::string& kind = "detailed") {
  std::string text = "desc: (none)\ncmd: test\ntime_unit: i\n";
  for (std::size_t i = 0; i < trees.size(); ++i) {
    text += fmt::format(
        "#-----------\nsnapshot={0}\n#-----------\ntime=0\nmem_heap_B={1}\nmem_heap_extra_B=0\n"
        "mem_stacks_B=0\nheap_tree={2}\nn0: {1} {3}\n",
        i, trees[i].first, kind, trees[i].second);
  }
  return text;
}

std::string allocations_text(int blocks, int bytes, int live) {
  return massif_text({{live, "curB"},
                      {0, "curBk"},
                      {bytes, "totB"},
                      {blocks, "totBk"},
                      {0, "totFdB"},
                      {0, "totFdBk"}});
}

// A plain program, with pid 1, whose region has been opened.
class CollectTest : public testing::Test {
 protected:
  CollectTest() { record_lines(trace, {"1 0 i/build/test", "1 0 ("}); }

  Figures figures() {
    ProfileFiles profiles{.open = [this](const std::string& name) {
      return std::make_unique<std::istringstream>(files.contains(name) ? files.at(name) : "");
    }};
    for (const auto& [name, text] : files) profiles.sizes[name] = text.size();
    return collect(plan, trace, profiles, index);
  }
  std::string refusal_message() {
    return error_of([&] { figures(); }, ExitCode::not_measured);
  }
  // The heap grows from 1,000 to 1,600 bytes inside the region.
  void use_massif() {
    plan.tool = Tool::massif;
    files = {{"level.1.000.ms", massif_text({{1000, "heap"}})},
             {"heap.1.000.ms", massif_text({{1600, "heap"}}, "peak")},
             {"allocations.1.000.ms", allocations_text(3, 900, 50)}};
  }

  SampleProgram sample{nullptr, {""}};
  SessionPlan plan{&sample.program};
  Trace trace{"/"};
  std::map<std::string, std::string> files = {{"callgrind.out.1.000.1", callgrind_text(100)}};
  CodeIndex index{[](const std::string&, std::uint64_t) { return std::vector<Frame>(); }, "/repo"};
};

TEST_F(CollectTest, AddsUpProcessesAndLeavesOutWhatCameAfterTheRegion) {
  record_lines(trace, {"2 0 f1", "2 0 (", "1 0 )"});
  files["callgrind.out.1.000"] = callgrind_text(7000);
  files["callgrind.out.2.000"] = callgrind_text(20);
  const Figures result = figures();
  EXPECT_EQ(result.counters.at(Counter::Ir), 120U);
  EXPECT_EQ(result.processes.at(1), (ProcessShare{"fork 1", {{Counter::Ir, 20}}}));
  EXPECT_THAT(result.files_to_keep, ElementsAre("callgrind.out.1.000.1", "callgrind.out.2.000"));
}

TEST_F(CollectTest, RefusesAMissingOrCutProfile) {
  files["callgrind.out.1.000"] = "";
  EXPECT_THAT(refusal_message(), HasSubstr("killed with SIGKILL"));
  record_lines(trace, {"1 0 )"});
  files["callgrind.out.1.000.1"].pop_back();
  EXPECT_THAT(refusal_message(), HasSubstr("leaves such a file when the disk is full"));
  files.erase("callgrind.out.1.000.1");
  EXPECT_THAT(refusal_message(), HasSubstr("Valgrind left no profile"));
}

TEST_F(CollectTest, RefusesAProcessThatTheProbeDidNotFollow) {
  record_lines(trace, {"1 0 x/build/static", "1 0 )"});
  files["log.1.001"] = "";
  EXPECT_THAT(refusal_message(), HasSubstr("it runs /build/static"));
  files["log.9.000"] = "";
  EXPECT_THAT(refusal_message(), HasSubstr("raw system call"));
}

TEST_F(CollectTest, RefusesAnotherCacheThanTheOneAskedFor) {
  record_lines(trace, {"1 0 )"});
  sample.program.target.callgrind.d1.ways = 4;
  EXPECT_THAT(refusal_message(), HasSubstr("did not simulate the D1 cache"));
}

TEST_F(CollectTest, RefusesAToggledRegionThatUsesAThread) {
  record_lines(trace, {"1 0 )"});
  sample.program.target.region.kind = RegionKind::markers;
  files["callgrind.out.1.000.2"] = callgrind_text(5, "pthread_create", "/usr/lib/libc.so.6");
  plan.markers = MarkerConvention::toggle;
  EXPECT_THAT(refusal_message(), HasSubstr("the region calls pthread_create"));
  plan.markers = MarkerConvention::start_and_stop;
  EXPECT_EQ(figures().counters.at(Counter::Ir), 105U);
}

TEST_F(CollectTest, LeavesOutTheSystemsProgramsUnderAWrapper) {
  sample.program.is_wrapper = true;
  sample.program.target.command = {"/build/run.sh"};
  record_lines(trace, {"1 0 )", "2 0 i/usr/bin/env", "2 0 (", "2 0 )"});
  files["callgrind.out.2.000.1"] = callgrind_text(7000);
  // This is where /usr/bin/cat leads on Ubuntu 25.10 and later.
  record_lines(trace, {"3 0 i/usr/lib/cargo/bin/coreutils/cat", "3 0 (", "3 0 )"});
  files["callgrind.out.3.000.1"] = callgrind_text(9000);
  EXPECT_EQ(figures().counters.at(Counter::Ir), 100U);
}

TEST_F(CollectTest, CountsTheHeapAboveTheRegionsStart) {
  use_massif();
  record_lines(trace, {"1 0 )"});
  EXPECT_EQ(figures().counters, (Counters{{Counter::peak_heap, 600},
                                          {Counter::allocations, 3},
                                          {Counter::allocated_bytes, 900},
                                          {Counter::leaked_bytes, 50},
                                          {Counter::untracked_bytes, 0}}));
  sample.program.target.massif.ignore_fn = {"pool"};
  EXPECT_FALSE(figures().counters.contains(Counter::leaked_bytes));
}

TEST_F(CollectTest, AChildCountsNeitherItsBallastNorWhatItInherited) {
  use_massif();
  record_lines(trace, {"2 0 f1", "2 0 (5000", "2 0 )", "1 0 )"});
  // Massif adds 8 administrative bytes to the ballast.
  files["level.2.000.ms"] = massif_text({{6108, "heap"}});
  files["heap.2.000.ms"] = massif_text({{6808, "heap"}}, "peak");
  files["inherited.2.000.ms"] = allocations_text(1, 100, 100);
  files["allocations.2.000.ms"] = allocations_text(2, 800, 100);
  EXPECT_EQ(figures().counters, (Counters{{Counter::peak_heap, 800},
                                          {Counter::allocations, 4},
                                          {Counter::allocated_bytes, 1600},
                                          {Counter::leaked_bytes, 50},
                                          {Counter::untracked_bytes, 0}}));
}

TEST_F(CollectTest, UntrackedMemoryIsThatOfTheLargestProcessAndWarnsOnlyIfItIsLarge) {
  use_massif();
  record_lines(trace, {"1 0 u8192", "1 0 u4096", "1 0 )"});
  EXPECT_EQ(figures().counters.at(Counter::untracked_bytes), 8192U);
  EXPECT_THAT(figures().warnings, ElementsAre());
  record_lines(trace, {"1 0 u1000000"});
  EXPECT_THAT(figures().warnings, ElementsAre(HasSubstr("not in peak_heap")));
}

TEST_F(CollectTest, ALookupCountsOnlyBeforeTheRunsOwnWrite) {
  record_lines(trace, {"1 0 r/a", "1 0 w/a", "1 0 w/b", "1 0 r/b", "1 0 )", "1 0 w/c", "1 0 r/c"});
  EXPECT_THAT(figures().used_files.looked_up, ElementsAre("/a"));
  EXPECT_THAT(figures().used_files.written, ElementsAre("/a", "/b"));
}

TEST_F(CollectTest, RefusesAHeapThatMassifDidNotSeeWhole) {
  use_massif();
  record_lines(trace, {"1 0 )"});
  files["heap.1.000.ms"] = massif_text({{1600, "heap"}});
  EXPECT_THAT(refusal_message(), HasSubstr("lacks its peak"));
  files["allocations.1.000.ms"] = massif_text({{50, "curB"}});
  EXPECT_THAT(refusal_message(), HasSubstr("leaves such a file when the disk is full"));
  record_lines(trace, {"1 0 !"});
  EXPECT_THAT(refusal_message(), HasSubstr("massif cannot see"));
}

TEST(KeptProfiles, ARunReplacesOnlyItsOwnToolsPart) {
  const TempFolder folder(std::filesystem::temp_directory_path() / "kept-XXXXXX");
  const std::string profile =
      "desc: x\ncmd: p\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\ntime=1\n"
      "mem_heap_B=2\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=empty\n";
  write_atomically(folder.path() / "raw", profile);
  KeptProfiles kept(folder.path() / "out");
  kept.keep(0, Tool::callgrind, folder.path(), {"raw", "raw"}, {.functions = {{"", "old"}}});
  kept.keep(0, Tool::massif, folder.path(), {"raw"}, {.heap = {{1, 2}}});
  kept.keep(0, Tool::callgrind, folder.path(), {"raw"}, {.functions = {{"", "new"}}});
  EXPECT_EQ(detail_from_json(read_gzip(kept.folder_of(0) / "detail.json.gz"), "detail.json"),
            (Detail{.functions = {{"", "new"}},
                    .heap = {{1, 2}},
                    .files = {"callgrind.out.1.gz", "massif.out.1"}}));
  EXPECT_EQ(read_file(kept.folder_of(0) / "massif.out.1"), profile);
}

}  // namespace
}  // namespace grindgate
