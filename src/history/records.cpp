#include "history/records.h"

#include <algorithm>

#include "model/selection.h"
#include "os/child.h"
#include "store/json.h"
#include "util/error.h"
#include "util/text.h"
#include "vcs/git_command.h"

namespace grindgate {
namespace {

const std::string& entry_of(const Tree& tree, const std::string& name) {
  const auto found = tree.find(name);
  if (found == tree.end()) throw bad_input("\"{}\" is missing", name);
  return found->second;
}

std::vector<std::string> ids_in(const Tree& tree) {
  std::vector<std::string> ids;
  for (const auto& [name, id] : tree) ids.push_back(id);
  return ids;
}

bool is_record_name(const std::string& name) {
  return name.size() > 40 && name.find_first_not_of("0123456789abcdef-") == std::string::npos;
}

}  // namespace

Records::Records(const Repository& repository, std::string_view ref)
    : repository_(repository), ref_(ref) {
  reading([&] {
    tip_ = git_line_if_any(repository.root(), {"rev-parse", "--verify", "--quiet", ref_});
    if (tip_.empty()) return;
    std::string tree;
    read_objects(repository, "commit", {tip_}, [&](std::size_t, std::string_view text) {
      if (consume(text, "tree ")) tree = text.substr(0, text.find('\n'));
    });
    const Tree root = read_trees(repository, {tree})[0];
    read_objects(repository, "blob", {entry_of(root, format_file)},
                 [](std::size_t, std::string_view text) { check_format(text); });
    if (!root.contains(records_folder)) return;
    const Tree folders = read_trees(repository, {root.at(records_folder)})[0];
    for (const Tree& folder : read_trees(repository, ids_in(folders))) {
      for (const auto& [name, id] : folder) {
        if (!is_record_name(name)) throw bad_input("\"{}\" names no record", clean_line(name));
        trees_.emplace(fmt::format("{}/{}/{}", records_folder, name.substr(0, 2), name), id);
      }
    }
  });
}

void Records::reading(const std::function<void()>& read) const {
  try {
    read();
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    throw bad_input("the history in {} cannot be read: {}", ref_, error.what());
  }
}

std::vector<std::vector<Record>> Records::of(const std::vector<std::string>& commits) const {
  std::vector<std::vector<Record>> records(commits.size());
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < commits.size(); ++i) {
    const std::string prefix = record_path(commits[i], "");
    for (auto tree = trees_.lower_bound(prefix);
         tree != trees_.end() && tree->first.starts_with(prefix); ++tree) {
      records[i].push_back({commits[i], tree->first.substr(prefix.size())});
      ids.push_back(tree->second);
    }
  }
  reading([&] {
    std::vector<Tree> trees = read_trees(repository_, ids);
    std::map<std::string, std::shared_ptr<const Results>> outlines;
    std::vector<std::string> files;
    for (const Tree& tree : trees) {
      for (const char* name : {ids_file, counters_folder, sites_folder}) entry_of(tree, name);
      if (outlines.emplace(entry_of(tree, outline_file), nullptr).second)
        files.push_back(tree.at(outline_file));
    }
    read_objects(repository_, "blob", files, [&](std::size_t i, std::string_view text) {
      outlines[files[i]] = std::make_shared<Results>(results_from_json(text, outline_file));
    });
    auto tree = trees.begin();
    for (auto& of_commit : records) {
      for (Record& record : of_commit) {
        record.files = std::move(*tree++);
        record.outline = outlines.at(record.files.at(outline_file));
      }
    }
  });
  return records;
}

Results Records::results(const Record& record) const {
  Results results = *record.outline;
  results.commit = record.commit;
  reading([&] {
    const Tree sites = read_trees(repository_, {record.files.at(sites_folder)})[0];
    read_objects(repository_, "blob", ids_in(sites), [&](std::size_t, std::string_view text) {
      Results part = results_from_json(text, sites_folder);
      std::ranges::move(part.tests, std::back_inserter(results.tests));
      std::ranges::move(part.setups, std::back_inserter(results.setups));
    });
    // A test that was lost would pass as new.
    std::string found;
    for (auto* tests : {&results.tests, &results.setups}) {
      std::ranges::sort(*tests, {}, &TestResult::id);
      for (const TestResult& test : *tests) {
        if (test.outcome == Outcome::measured) found += test.id + '\n';
      }
    }
    read_objects(repository_, "blob", {record.files.at(ids_file)},
                 [&](std::size_t, std::string_view listed) {
                   if (listed == found) return;
                   throw bad_input("the record of {} does not have the tests that it lists",
                                   record.commit.substr(0, 10));
                 });
  });
  return results;
}

std::vector<TestResult> Records::tests(const std::vector<TestInRecord>& wanted) const {
  std::vector<TestResult> tests(wanted.size());
  reading([&] {
    std::vector<std::string> ids;
    std::map<std::string, std::vector<std::size_t>> by_file;
    std::vector<std::string> buckets;
    for (const auto& [record, id] : wanted) {
      ids.push_back(record->files.at(sites_folder));
      buckets.push_back(bucket_of(id));
    }
    std::vector<std::string> distinct = buckets;
    std::ranges::sort(distinct);
    const std::vector<Tree> trees = read_trees(repository_, ids, [&](std::string_view name) {
      return std::binary_search(distinct.begin(), distinct.end(), name);
    });
    for (std::size_t i = 0; i < wanted.size(); ++i)
      by_file[entry_of(trees[i], buckets[i])].push_back(i);
    ids.clear();
    for (const auto& [id, users] : by_file) ids.push_back(id);
    read_objects(repository_, "blob", ids, [&](std::size_t file, std::string_view text) {
      const Results part = results_from_json(text, sites_folder);
      for (const std::size_t i : by_file.at(ids[file])) {
        const TestResult* test = find_test_or_setup(part, wanted[i].id);
        if (test == nullptr) throw bad_input("the sites of {} are missing", wanted[i].id);
        tests[i] = *test;
      }
    });
  });
  return tests;
}

Descriptor lock_history(const Repository& repository) {
  const std::filesystem::path& root = repository.root();
  return lock_folder(root / git_line(root, {"rev-parse", "--git-common-dir"}), true);
}

void check_recordable(const Results& results) {
  if (const auto& shard = results.shard; shard && is_lone_shard(results)) {
    throw bad_input("these results are only shard {}/{}; name the results of all shards",
                    shard->index, shard->count);
  }
  if (!results.problems.empty())
    throw refusal("the results are incomplete: {}", join(results.problems, "; "));
  if (results.commit.empty()) {
    throw bad_input(
        "these results were not measured on one commit's clean tree; commit or stash your "
        "changes, build, and run \"grindgate run\" again");
  }
  if (std::ranges::count(results.tests, Outcome::measured, &TestResult::outcome) == 0)
    throw refusal("these results have no test that was measured");
}

void add_record(const Repository& repository, const Results& results) {
  check_recordable(results);
  const std::string path = record_path(results.commit, record_key(results));
  CommitContent content{.message = "Record " + results.commit,
                        .removed = {path},
                        .files = {{format_file, format_text()}}};
  for (auto& [name, text] : record_files(results))
    content.files[fmt::format("{}/{}", path, name)] = std::move(text);
  const Descriptor lock = lock_history(repository);
  content.parent = Records(repository).tip();
  write_commit(repository, std::string(history_ref), content);
}

}  // namespace grindgate
