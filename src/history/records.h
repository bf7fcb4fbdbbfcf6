#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "history/format.h"
#include "model/results.h"
#include "vcs/objects.h"

namespace grindgate {

// The results of one run at one commit.
struct Record {
  std::string commit;
  std::string key;
  // The conditions, the selections, and the tests that were not measured.
  std::shared_ptr<const Results> outline;
  Tree files;
};

// The history as it is when this object is made. Whatever reads it throws an Error that says so if
// it is damaged, or has a newer format.
class Records {
 public:
  explicit Records(const Repository& repository, std::string_view ref = history_ref);

  const Repository& repository() const { return repository_; }
  // The history's own commit. It is empty if there is no history.
  const std::string& tip() const { return tip_; }
  // The id of each record's tree, by the record's path.
  const std::map<std::string, std::string>& trees() const { return trees_; }

  // The records of each of the commits, sorted by key.
  std::vector<std::vector<Record>> of(const std::vector<std::string>& commits) const;
  // All that was recorded.
  Results results(const Record& record) const;

  struct TestInRecord {
    const Record* record;
    std::string id;
  };
  // Measured tests with their sites, in the order in which they are asked for.
  std::vector<TestResult> tests(const std::vector<TestInRecord>& wanted) const;

  // Calls `read`, and says of an error in the data that it is the history's.
  void reading(const std::function<void()>& read) const;

 private:
  const Repository& repository_;
  std::string ref_;
  std::string tip_;
  std::map<std::string, std::string> trees_;
};

// Keeps other grindgate processes from changing the repository's history while it lives.
Descriptor lock_history(const Repository& repository);

// Throws an Error unless the results are whole, and were measured on a commit's clean tree.
void check_recordable(const Results& results);
// Stores the results for their commit, in place of any with the same key.
void add_record(const Repository& repository, const Results& results);

}  // namespace grindgate
