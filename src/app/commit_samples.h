#pragma once

#include <exception>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/console.h"
#include "app/project.h"
#include "app/requests.h"
#include "history/records.h"

namespace grindgate {

// One test at one commit.
struct Sample {
  std::optional<TestResult> test;  // absent if it has no figures there
  Conditions conditions;
  bool is_recorded = false;
  std::string cause;  // why it has none
};

// The first build had other conditions than the records that were used until then. The samples that
// came from those are no longer valid, so the search must start again. This is thrown at most once.
struct RecordsDoNotFit : std::exception {};

// Gives a bisection the figures of its test: from a record where one fits, or else from a build.
class CommitSamples {
 public:
  // `commits` are oldest first. The last one must be asked for first.
  CommitSamples(const Repository& repository, const Project& project, const BisectRequest& request,
                std::vector<HistoryCommit> commits, Console& console);

  const std::vector<HistoryCommit>& commits() const { return commits_; }
  std::size_t builds() const { return builds_; }
  const Sample& at(std::size_t index);
  // The counters in a record that fits, which are much quicker to get than a whole sample.
  std::optional<Counters> recorded_counters(std::size_t index) const;

 private:
  struct Recorded {
    Record record;
    PackedCounters counters;
  };

  void read_records();
  const Recorded* fitting_record(std::size_t index) const;
  const TestResult* named_test(const Results& results) const;
  Sample build(std::size_t index);

  const Repository& repository_;
  const Project& project_;
  const BisectRequest& request_;
  std::vector<HistoryCommit> commits_;
  Console& console_;
  std::optional<Records> records_;
  std::vector<std::vector<Recorded>> recorded_;  // for each commit, those that have the test
  std::string id_;                               // empty until it is known
  std::optional<Conditions> conditions_;         // those that a record must have
  bool has_built_ = false;                       // a build has given figures
  std::size_t builds_ = 0;
  std::map<std::size_t, Sample> samples_;
};

}  // namespace grindgate
