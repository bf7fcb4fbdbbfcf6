#include "backend/backend.h"
#include "backend/lines.h"
#include "backend/log.h"
#include "errors.h"
#include "profiles.h"

namespace grindgate {
namespace {

using testing::HasSubstr;

std::string callgrind_error(const std::string& text) {
  CallProfile profile;
  return error_of([&] { read_text(profile, text); }, ExitCode::not_measured);
}

std::string with(std::string text, const std::string& old, const std::string& fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

TEST(CallgrindFile, SumsOwnCostsAndFollowsRelativePositions) {
  CallProfile profile;
  EXPECT_EQ(read_text(profile, sample_profile("callgrind")),
            (EventCounts{1058, 12, 1, 0, 1, 0, 0, 1, 0}));
  EXPECT_EQ(profile.headers["D1"], "32768,8,64");
  EXPECT_EQ(profile.headers["LL"], "1024,1,64");
  const CalledFunction& parse = profile.functions.at(1);
  EXPECT_EQ(*parse.name, "parse(char const*)");
  EXPECT_EQ(parse.self[0], 300U);
  const std::map<CodePosition, PositionTotals> positions(parse.positions.begin(),
                                                         parse.positions.end());
  const PositionTotals call = positions.at({0x2000, parse.file, 21, &profile.functions.at(2)});
  EXPECT_EQ(call.calls, 4U);
  EXPECT_EQ(call.cost[0], 700U);
  EXPECT_EQ(*profile.functions.back().name, "(below main)");
}

TEST(CallgrindFile, AddsPartsAndFilesWithoutGrowing) {
  CallProfile profile;
  const std::string part = sample_profile("callgrind");
  EXPECT_EQ(read_text(profile, part + part)[0], 2 * 1058U);
  read_text(profile, part);
  EXPECT_EQ(profile.functions.size(), 5U);
  EXPECT_EQ(profile.functions.at(1).self[0], 900U);
}

TEST(CallgrindFile, RefusesEveryCut) {
  const std::string whole = sample_profile("callgrind");
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_THAT(callgrind_error(whole.substr(0, size)), HasSubstr("cut short")) << size;
}

TEST(CallgrindFile, NamesTheLineAndTheDamage) {
  const std::string whole = sample_profile("callgrind");
  EXPECT_THAT(callgrind_error(with(whole, "20 200", "20 201")), HasSubstr("do not add up"));
  EXPECT_THAT(callgrind_error(with(whole, "20 200", "20 2x0")), testing::StartsWith("file:28:"));
  EXPECT_THAT(callgrind_error(with(whole, "20 200", "20 99999999999999999999")),
              HasSubstr("unreadable"));
  EXPECT_THAT(callgrind_error(with(whole, "\nfn=(4)", "\nfn=(9)")),
              HasSubstr("before it is defined"));
  EXPECT_THAT(callgrind_error(with(whole, "* * 50\n", "")), HasSubstr("a call has no cost"));
  EXPECT_THAT(callgrind_error(with(whole, "events: Ir", "events: Ge")),
              HasSubstr("does not count Ir"));
  EXPECT_THAT(callgrind_error(std::string(LineReader::max_line * 2, '#')), HasSubstr("16 MiB"));
}

TEST(MassifFile, ReadsThePeakAndItsTree) {
  const HeapHistory history = history_of(sample_profile("massif"));
  EXPECT_EQ(history.header.command, "./program one");
  EXPECT_EQ(history.samples.size(), 2U);
  EXPECT_EQ(history.peak.total(), 1024U);
  const StackNode& load = history.peak.tree.at(2);
  EXPECT_EQ(load.frame->function, "(anonymous namespace)::load(int)");
  EXPECT_EQ(load.frame->file, "/repo/my (old) code/load.cpp");
  EXPECT_EQ(std::tuple(load.depth, load.amount, load.address, load.frame->line),
            std::tuple(2, 600U, 0x1160U, 12));
  EXPECT_EQ(history.peak.tree.at(5).frame->object, "/build/program");
}

TEST(MassifFile, IsKeptDemangledAndWithoutItsSmallBranches) {
  const std::string start =
      "desc: x\ncmd: p\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\n"
      "time=5\nmem_heap_B=101000\nmem_heap_extra_B=8\nmem_stacks_B=0\n"
      "heap_tree=peak\n";
  const std::string ballast = " n0: 100000 0x9: grindgate_ballast (in /probe.so)\n";
  std::istringstream in(start + "n4: 101000 (heap)\n" + ballast +
                        " n0: 990 0x1A: _Z4loadi (a.cpp:3)\n"
                        " n1: 9 0x2B: small (a.cpp:4)\n  n0: 9 0x3C: main (a.cpp:5)\n"
                        " n0: 1 0x4D: tiny (a.cpp:6)\n");
  std::ostringstream out;
  backend_for(Tool::massif).copy_for_viewers(in, out);
  EXPECT_EQ(out.str(), start + "n3: 101000 (heap)\n" + ballast +
                           " n0: 990 0x1A: load(int) (a.cpp:3)\n"
                           " n0: 10 in 2 places, all below massif's threshold (1.00%)\n");
}

TEST(ValgrindLog, GivesTheAddressOfATranslatedBlock) {
  EXPECT_EQ(translated_block_in("==== SB 7 (evchecks 5) [tid 1] 0x10915a f[1] 0x2 /p+0x115a"),
            0x10915aU);
  EXPECT_EQ(translated_block_in("==12== a[1] 0x10915a"), std::nullopt);
}

TEST(ValgrindLog, DemanglesABacktraceAndEndsItAtMain) {
  EXPECT_EQ(backtrace_in("==1== Process terminating with default action of signal 11\n"
                         "==1==    at 0x1: _Z4loadi (a.cpp:3)\n==1==    by 0x2: main (a.cpp:5)\n"
                         "==1==    by 0x3: _start (in /p)\n"),
            "  at load(int) (a.cpp:3)\n  at main (a.cpp:5)");
}

TEST(MassifFile, NoCutLeavesAPeak) {
  const std::string whole = sample_profile("massif");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    try {
      EXPECT_FALSE(history_of(whole.substr(0, size)).peak.is_peak) << size;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("cut short"));
    }
  }
}

TEST(ValgrindLog, GivesTheFramesOfTheFatalSignalAlone) {
  EXPECT_EQ(backtrace_in("==1==    at 0x1: earlier (a.c:1)\n==1== Process terminating with default "
                         "action of signal 24\n"
                         "==1==    at 0x2: stuck(int) (a.c:2)\n==1==    by 0x3: hook (in "
                         "/lib/grindgate-probe.so)\n"
                         "==1==    by 0x4: main (a.c:9)\n==1== \n==1==    at 0x5: later (a.c:3)\n"),
            "  at stuck(int) (a.c:2)\n  at main (a.c:9)");
  EXPECT_EQ(diagnose_log("==1== Callgrind, a call-graph generating cache profiler\n", {}), "");
}

}  // namespace
}  // namespace grindgate
