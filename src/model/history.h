#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/results.h"

// The figures of tests over a range of commits.
namespace grindgate {

// The key in a target's context of a digest of how it was run: its arguments, environment and
// options. Settings do not cover those.
inline constexpr std::string_view invocation_key = "digest of the command and options";

// Whether two recorded measurements of a target can be compared: they have the same settings,
// toolchain and invocation.
bool same_conditions(const Conditions& a, const Conditions& b);

// A "Grindgate-Accept: PATTERN" line in a commit's message.
struct AcceptTrailer {
  std::string commit;
  std::string pattern;

  bool operator==(const AcceptTrailer&) const = default;
};

// A commit on the first-parent line.
struct HistoryCommit {
  std::string commit;
  std::string subject;
  std::int64_t time = 0;  // of the commit, in seconds since 1970
  bool is_merge = false;
  std::vector<AcceptTrailer> accepts;  // its own, and those of the commits that it merged
};

// Counters in a sixth of the memory, since a history may hold millions of them.
class PackedCounters {
 public:
  explicit PackedCounters(const Counters& counters = {});
  Counters unpacked() const;

  bool operator==(const PackedCounters&) const = default;

 private:
  std::array<std::uint64_t, counter_names.size()> counts_{};  // one more than each; 0 if absent
};

// A test's figures at one commit.
struct HistoryPoint {
  std::uint32_t commit = 0;  // an index into History::commits
  std::uint32_t record = 0;  // which of that commit's records it comes from
  // The toolchain, the settings, the invocation or the case's parameter differs from that of the
  // point before. The difference between the two is then no change in the code's cost.
  bool conditions_changed = false;
  PackedCounters counters;
};

// One test under one line of conditions, such as one compiler of a matrix through its upgrades.
struct TestHistory {
  std::string id;
  Conditions conditions;  // of the last point
  // What tells it from the test's other histories, such as the compiler. Empty if there are none.
  std::string label;
  std::vector<HistoryPoint> points;  // oldest first; only commits at which it was measured
};

struct History {
  std::vector<HistoryCommit> commits;  // oldest first, whether they were recorded or not
  std::vector<TestHistory> tests;      // sorted by id; each has at least one point
  std::size_t recorded = 0;            // how many of the commits have a record

  // The first history of a test, or null.
  const TestHistory* find(const std::string& id) const;
  // The trailers of the commits after the point before `point`, up to and including its own.
  std::vector<AcceptTrailer> accepts_at(const TestHistory& test, std::size_t point) const;
};

}  // namespace grindgate
