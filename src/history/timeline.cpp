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
  // For each point, the number of its conditions and a hash of its parameter.
  std::vector<std::pair<std::size_t, std::size_t>> conditions;

  std::size_t last_conditions() const { return conditions.back().first; }
};

struct WantedTest {
  const Lineages* lineages = nullptr;
  std::map<std::size_t, Growing> by_lineage;
};

struct CountersRow {
  WantedTest* test;
  std::size_t parameter;  // a hash
  PackedCounters counters;
};

std::vector<std::string> without_repeats(std::vector<std::string> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

class HistoryReader {
 public:
  HistoryReader(const Records& records, const std::vector<std::vector<Record>>& by_commit,
                const HistoryQuery& query)
      : repository_(records.repository()), query_(query) {
    for (std::uint32_t commit = 0; commit < by_commit.size(); ++commit) {
      for (std::uint32_t i = 0; i < by_commit[commit].size(); ++i)
        records_.push_back({&by_commit[commit][i], commit, i});
    }
  }

  std::vector<TestHistory> read() {
    find_ids();
    link_conditions();
    std::set<std::string, std::less<>> buckets;
    for (const std::string& id : ids_) buckets.insert(bucket_of(id));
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
    return histories(query_.like);
  }

 private:
  std::vector<std::string> files_named(const char* name) const {
    std::vector<std::string> ids;
    ids.reserve(records_.size());
    for (const PlacedRecord& placed : records_) ids.push_back(placed.record->files.at(name));
    return ids;
  }

  void find_ids() {
    std::set<std::string, std::less<>> seen;
    read_objects(repository_, "blob", without_repeats(files_named(ids_file)),
                 [&](std::size_t, std::string_view text) {
                   for (const std::string_view line : split(text, '\n')) {
                     if (line.empty() || seen.contains(line)) continue;
                     const std::string& id = *seen.emplace(line).first;
                     if (query_.wants(id)) lineages_.try_emplace(target_of(*ids_.insert(id).first));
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

  // Null if the line is of no wanted test.
  WantedTest* test_of(const CountersLine& line) {
    const auto found = ids_.find(line.id);
    if (found == ids_.end()) return nullptr;
    const std::string id = query_.test_of ? query_.test_of(*found, line.parameter) : *found;
    const auto lineages = lineages_.find(target_of(id));
    if (id.empty() || lineages == lineages_.end()) return nullptr;
    return &tests_.try_emplace(id, WantedTest{&lineages->second}).first->second;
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
        if (WantedTest* test = test_of(line)) {
          rows[files[i]].push_back({test, std::hash<std::string_view>()(line.parameter),
                                    PackedCounters(parse_counters(line.counters))});
        }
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
    // A test whose id has changed is in several files, so its points can come in any order.
    const auto at = std::ranges::lower_bound(points, placed.commit, {}, &HistoryPoint::commit);
    // Runs with different filters may both have the test.
    if (at != points.end() && at->commit == placed.commit) return;
    const auto index = at - points.begin();
    points.insert(at, {placed.commit, placed.index, false, row.counters});
    test.conditions.emplace(test.conditions.begin() + index, found->second, row.parameter);
    for (std::size_t i = std::max<std::size_t>(index, 1); i < points.size(); ++i)
      points[i].conditions_changed = test.conditions[i] != test.conditions[i - 1];
  }

  // Recording a commit again under a new toolchain starts a lineage beside the old one. The steps
  // before it are then those of the most similar lineage that reaches further back.
  static void add_earlier_points(TestHistory& history, const WantedTest& test,
                                 const Conditions& now) {
    const std::uint32_t first = history.points.front().commit;
    const Growing* nearest = nullptr;
    const auto distance = [&](const Growing& one) {
      return distance_between(test.lineages->conditions(one.last_conditions()), now);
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
        history.conditions = test.lineages->conditions(growing.last_conditions());
        if (test.by_lineage.size() > 1) history.label = test.lineages->label(lineage);
      }
    }
    return all;
  }

  const Repository& repository_;
  const HistoryQuery& query_;
  std::set<std::string, std::less<>> ids_;    // those in the records that the query wants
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
  records.reading([&] { history.tests = HistoryReader(records, by_commit, query).read(); });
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
