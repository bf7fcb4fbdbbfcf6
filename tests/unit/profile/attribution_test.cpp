#include <gmock/gmock.h>

#include <random>

#include "profile/calls.h"
#include "profile/heap.h"
#include "profiles.h"

namespace grindgate {
namespace {

using CostByFunction = std::map<std::string, std::uint64_t>;

std::vector<Frame> no_frames(const std::string&, std::uint64_t) { return {}; }

CostByFunction by_function(const std::vector<Site>& sites, Cost cost) {
  CostByFunction costs;
  for (const Site& site : sites) costs[site.function] = site.costs[cost];
  return costs;
}

TEST(PlainName, StaysTheSameFromBuildToBuild) {
  for (const auto& [raw, plain] : std::vector<std::pair<const char*, const char*>>{
           {"cloned.constprop.0", "cloned"},
           {"rec'2", "rec"},
           {"posix_spawn@@GLIBC_2.15", "posix_spawn"},
           {"a::b(int) const [clone .cold]", "a::b"},
           {"std::pair<int, long> a::B<c<1> >::f<(2>1)>(int (*)(long)) &&", "a::B::f"},
           {"(anonymous namespace)::name[abi:cxx11]()", "name"},
           {"a::f(int) const::{lambda(int)#2}::operator()(int) const", "a::f"},
           {"f()::$_0::operator()() const", "f"},
           {"f()::Local::g()", "f::Local::g"},
           {"std::ostream& a::operator<< <int>(std::ostream&, int)", "a::operator<<"},
           {"S std::operator+<char, std::allocator<char> >(S&&, char const*)", "std::operator+"},
           {"bool a::operator<=><int>(A, A)", "a::operator<=>"},
           {"app::{lambda(int)#1}::operator()(int) const", "app::(lambda)"},
           {"main::{lambda()#1}::operator()() const", "main"},
           {"A::operator()(int)'2", "A::operator()"},
           {"A::operator->() const", "A::operator->"},
           {"A::operator bool() const", "A::operator bool"},
           {"operator new[](unsigned long)", "operator new[]"},
           {"cooperator(int)", "cooperator"},
           {"non-virtual thunk to A::~A()", "A::~A"},
           {"CATCH2_INTERNAL_TEST_12()", "(test body)"},
           {"0x0000000000001250", "(unnamed code)"}}) {
    EXPECT_EQ(plain_name(raw), plain) << raw;
  }
  EXPECT_EQ(object_name("/build/libz.so.1.2"), "libz.so");
}

TEST(AttributeCalls, LibraryCostGoesToTheProjectFunctionThatCalledIt) {
  CallProfile profile;
  read_text(profile, sample_profile("callgrind"));
  CodeIndex index(no_frames, "/repo");
  const auto sites = attribute_calls(profile, "/build/program", index).sites;
  EXPECT_EQ(by_function(sites, Cost::ir),
            (CostByFunction{{"main", 55}, {"parse", 1000}, {"(framework and libraries)", 3}}));
  EXPECT_EQ(
      std::tuple(sites.back().object, sites.back().file, sites.back().line, sites.back().calls),
      std::tuple("", "main.cpp", 21, 2U));
}

TEST(AttributeCalls, AnInlinedFunctionIsASiteOfItsOwn) {
  CallProfile profile;
  read_text(profile, sample_profile("callgrind"));
  CodeIndex index(
      [](const std::string&, std::uint64_t address) {
        const std::vector<Frame> frames = {{"std::max<int>", "/usr/include/algorithm", 1},
                                           {"clamp(int)", "/repo/a.h", 2},
                                           {"parse", "/repo/main.cpp", 3}};
        return address == 0x2008 ? frames : std::vector<Frame>();
      },
      "/repo");
  auto costs = by_function(attribute_calls(profile, "/build/program", index).sites, Cost::ir);
  EXPECT_EQ(costs["clamp"], 100U);
  EXPECT_EQ(costs["parse"], 900U);
}

TEST(AttributeCalls, SitesAddUpForAnyGraph) {
  std::mt19937 random(1);
  const auto any_name = [&] {
    const auto number = random() % 12;
    return (number < 4 ? "own" : "std::library") + std::to_string(number);
  };
  for (int round = 0; round < 200; ++round) {
    std::string text = "events: Ir\nob=program\n";
    std::uint64_t total = 0;
    for (int i = 0; i < 25; ++i) {
      const auto own = random() % 1000;
      total += own;
      text += "fn=" + any_name() + "\n1 " + std::to_string(own) + "\ncfn=" + any_name() +
              "\ncalls=" + std::to_string(random() % 3) + " 1\n1 " +
              std::to_string(random() % 5000) + '\n';
    }
    CallProfile profile;
    read_text(profile, text + "totals: " + std::to_string(total) + '\n');
    CodeIndex index(no_frames, "/repo");
    for (const Site& site : attribute_calls(profile, "program", index).sites) {
      ASSERT_LE(site.costs[Cost::ir], total) << text;
      total -= site.costs[Cost::ir];
    }
    EXPECT_EQ(total, 0U) << text;
  }
}

TEST(CodeIndex, BoostIsTheProjectsOnlyInsideTheRepository) {
  CodeIndex index(no_frames, "/repo");
  const auto owner_in = [&](const std::string& file) {
    return index.owner_of("/build/program", {"boost::reset", file}).function;
  };
  EXPECT_EQ(owner_in("/opt/conda/include/boost/shared_ptr.hpp"), "");
  EXPECT_EQ(owner_in("/repo/include/boost/shared_ptr.hpp"), "boost::reset");
}

TEST(HeapAttributor, BlocksGoToTheInnermostProjectFunction) {
  CodeIndex index(no_frames, "/repo");
  const auto sites = HeapAttributor(index, "/build/program", {})
                         .peak_sites(history_of(sample_profile("massif")).peak.tree);
  EXPECT_EQ(by_function(sites, Cost::peak_heap),
            (CostByFunction{{"load", 600}, {"main", 100}, {"(framework and libraries)", 300}}));
  EXPECT_EQ(sites.at(1).file, "my (old) code/load.cpp");
}

}  // namespace
}  // namespace grindgate
