#include "history/timeline.h"

#include <algorithm>
#include <map>
#include <set>

#include "history/lineage.h"
#include "model/conditions.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

// A record, with its place in the history.
struct PlacedRecord {
  const Record* record;
  std::uint32_t commit;
  std::uint32_t index;
  std::map<const Lineages*, std::size_t> conditions;  // their number for each target
};

// A test's history under one lineage while it is read.
struct Growing {
  TestHistory history;
  std::size_t conditions = 0;
  std::string parameter;
};

struct WantedTest {
  const Lineages* lineages = nullptr;
  std::map<std::size_t, Growing> by_lineage;
};

struct CountersRow {
  WantedTest* test;
  std::string parameter;
  PackedCounters counters;
};

std::vector<std::string> without_repeats(std::vector<std::string> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

class HistoryReader {
 public:
  HistoryReader(const Records& records, const std::vector<std::vector<Record>>& by_commit)
      : repository_(records.repository()) {
    for (std::uint32_t commit = 0; commit < by_commit.size(); ++commit) {
      for (std::uint32_t i = 0; i < by_commit[commit].size(); ++i)
        records_.push_back({&by_commit[commit][i], commit, i});
    }
  }

  std::vector<TestHistory> read(const HistoryQuery& query) {
    find_tests(query);
    link_conditions();
    std::set<std::string, std::less<>> buckets;
    for (const auto& [id, test] : tests_) buckets.insert(bucket_of(id));
    const std::vector<Tree> trees =
        read_trees(repository_, files_named(counters_folder),
                   [&](std::string_view name) { return buckets.contains(name); });
    // A few files at a time, which bounds the memory if every test moves in every commit.
    while (!buckets.empty()) {
      std::vector<std::string> some;
      while (!buckets.empty() && some.size() < 16)
        some.push_back(std::move(buckets.extract(buckets.begin()).value()));
      read_buckets(trees, some);
    }
    return histories(query.like);
  }

 private:
  std::vector<std::string> files_named(const char* name) const {
    std::vector<std::string> ids;
    ids.reserve(records_.size());
    for (const PlacedRecord& placed : records_) ids.push_back(placed.record->files.at(name));
    return ids;
  }

  void find_tests(const HistoryQuery& query) {
    std::set<std::string, std::less<>> seen;
    read_objects(repository_, "blob", without_repeats(files_named(ids_file)),
                 [&](std::size_t, std::string_view text) {
                   for (const std::string_view line : split(text, '\n')) {
                     if (line.empty() || seen.contains(line)) continue;
                     const std::string& id = *seen.emplace(line).first;
                     if (query.wants(id)) tests_[id].lineages = &lineages_[target_of(id)];
                   }
                 });
  }

  void link_conditions() {
    for (auto& [target, lineages] : lineages_) {
      for (PlacedRecord& placed : records_) {
        const auto& recorded = placed.record->outline->conditions;
        if (const auto found = recorded.find(target); found != recorded.end())
          placed.conditions[&lineages] = lineages.add(found->second, placed.commit);
      }
      lineages.link();
    }
  }

  void read_buckets(const std::vector<Tree>& trees, const std::vector<std::string>& buckets) {
    const auto files_in = [&](const Tree& tree) {
      std::vector<std::string> ids;
      for (const std::string& bucket : buckets) {
        if (const auto file = tree.find(bucket); file != tree.end()) ids.push_back(file->second);
      }
      return ids;
    };
    std::map<std::string, std::vector<CountersRow>> rows;
    std::vector<std::string> files;
    for (const Tree& tree : trees) {
      for (std::string& id : files_in(tree)) {
        if (rows.try_emplace(id).second) files.push_back(std::move(id));
      }
    }
    read_objects(repository_, "blob", files, [&](std::size_t i, std::string_view text) {
      read_counters_file(text, [&](const CountersLine& line) {
        const auto test = tests_.find(line.id);
        if (test == tests_.end()) return;
        rows[files[i]].push_back({&test->second, std::string(line.parameter),
                                  PackedCounters(parse_counters(line.counters))});
      });
    });
    for (std::size_t i = 0; i < trees.size(); ++i) {
      for (const std::string& id : files_in(trees[i])) {
        for (const CountersRow& row : rows.at(id)) add_point(records_[i], row);
      }
    }
  }

  static void add_point(const PlacedRecord& placed, const CountersRow& row) {
    const auto found = placed.conditions.find(row.test->lineages);
    if (found == placed.conditions.end()) return;
    Growing& test = row.test->by_lineage[row.test->lineages->lineage(found->second)];
    std::vector<HistoryPoint>& points = test.history.points;
    // Runs with different filters may both have the test.
    if (!points.empty() && points.back().commit == placed.commit) return;
    const bool changed =
        !points.empty() && (test.conditions != found->second || test.parameter != row.parameter);
    points.push_back({placed.commit, placed.index, changed, row.counters});
    test.conditions = found->second;
    test.parameter = row.parameter;
  }

  // Recording a commit again under a new toolchain starts a lineage beside the old one. The steps
  // before it are then those of the most similar lineage that reaches further back.
  static void add_earlier_points(TestHistory& history, const WantedTest& test,
                                 const Conditions& now) {
    const std::uint32_t first = history.points.front().commit;
    const Growing* nearest = nullptr;
    const auto distance = [&](const Growing& one) {
      return distance_between(test.lineages->conditions(one.conditions), now);
    };
    for (const auto& [lineage, other] : test.by_lineage) {
      if (other.history.points.empty() || other.history.points.front().commit >= first) continue;
      if (nearest == nullptr || distance(other) < distance(*nearest)) nearest = &other;
    }
    if (nearest == nullptr) return;
    const std::vector<HistoryPoint>& earlier = nearest->history.points;
    history.points.front().conditions_changed = true;
    history.points.insert(history.points.begin(), earlier.begin(),
                          std::ranges::upper_bound(earlier, first, {}, &HistoryPoint::commit));
  }

  std::vector<TestHistory> histories(const Results* like) {
    std::vector<TestHistory> all;
    for (auto& [id, test] : tests_) {
      for (auto& [lineage, growing] : test.by_lineage) {
        if (like != nullptr && lineage != test.lineages->nearest(conditions_for(*like, id)))
          continue;
        TestHistory& history = all.emplace_back(std::move(growing.history));
        if (like != nullptr) add_earlier_points(history, test, conditions_for(*like, id));
        history.id = id;
        history.conditions = test.lineages->conditions(growing.conditions);
        if (test.by_lineage.size() > 1) history.label = test.lineages->label(lineage);
      }
    }
    return all;
  }

  const Repository& repository_;
  std::vector<PlacedRecord> records_;         // oldest first
  std::map<std::string, Lineages> lineages_;  // by target
  std::map<std::string, WantedTest, std::less<>> tests_;
};

}  // namespace

History read_history(const Records& records, const HistoryQuery& query) {
  if (records.trees().empty()) return {};
  History history{first_parents(records.repository(), query.range)};
  std::vector<std::string> commits(history.commits.size());
  std::ranges::transform(history.commits, commits.begin(), &HistoryCommit::commit);
  const auto by_commit = records.of(commits);
  history.recorded =
      std::ranges::count_if(by_commit, [](const auto& of_commit) { return !of_commit.empty(); });
  records.reading([&] { history.tests = HistoryReader(records, by_commit).read(query); });
  return history;
}

std::vector<TestResult> tests_at(const Records& records, const History& history,
                                 const std::vector<PointOfTest>& points) {
  std::vector<std::string> commits;
  commits.reserve(points.size());
  for (const auto& [test, point] : points)
    commits.push_back(history.commits.at(test->points.at(point).commit).commit);
  const auto by_commit = records.of(commits);
  std::vector<Records::TestInRecord> wanted;
  wanted.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& [test, point] = points[i];
    wanted.push_back({&by_commit[i].at(test->points[point].record), test->id});
  }
  return records.tests(wanted);
}

}  // namespace grindgate
