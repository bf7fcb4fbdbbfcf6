#include "app/commit_samples.h"

#include <algorithm>
#include <set>

#include "app/measure_commit.h"
#include "history/timeline.h"
#include "judge/comparison.h"
#include "model/conditions.h"
#include "model/selection.h"
#include "model/test_id.h"
#include "os/child.h"
#include "report/log_safe.h"
#include "report/wording.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

bool is_named(const std::string& name, const std::string& id) {
  return pattern_applies(name, id) || name == case_of(id);
}

// Empty if there is none.
std::string only_id(const std::string& name, const std::set<std::string>& ids) {
  if (ids.contains(name)) return name;
  if (ids.size() <= 1) return ids.empty() ? "" : *ids.begin();
  throw bad_input("\"{}\" matches {} tests, such as {} and {}; name one", name, ids.size(),
                  *ids.begin(), *ids.rbegin());
}

bool breaks_a_limit(const Limits& limits, const PackedCounters& good, const PackedCounters& bad) {
  const TestResult before{.counters = good.unpacked()};
  return std::ranges::any_of(limits, [&](const auto& one) {
    const auto compared =
        compare_metric(*one.first, one.second, {.counters = bad.unpacked()}, &before);
    return compared && (compared->over_ceiling || compared->over_increase);
  });
}

}  // namespace

CommitSamples::CommitSamples(const Repository& repository, const Project& project,
                             const BisectRequest& request, std::vector<HistoryCommit> commits,
                             Console& console)
    : repository_(repository),
      project_(project),
      request_(request),
      commits_(std::move(commits)),
      console_(console),
      recorded_(commits_.size()) {
  read_records();
}

void CommitSamples::read_records() {
  History history;
  try {
    history = read_history(records_.emplace(repository_),
                           {{commits_.back().commit, commits_.front().commit},
                            [&](const std::string& id) { return is_named(request_.test, id); }});
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending() || !request_.build_command) throw;
    console_.log(log_safe(fmt::format("No record is used, since {}", error.what())));
  }
  std::set<std::string> ids;
  for (const TestHistory& test : history.tests) ids.insert(test.id);
  id_ = only_id(request_.test, ids);
  if (id_.empty()) return;

  std::vector<std::string> names(commits_.size());
  std::ranges::transform(commits_, names.begin(), &HistoryCommit::commit);
  const auto all = records_.value().of(names);
  for (const TestHistory& test : history.tests) {
    if (test.id != id_) continue;
    for (const HistoryPoint& point : test.points)
      recorded_[point.commit].push_back({all[point.commit][point.record], point.counters});
  }
  // Records can start the search only if both ends were recorded under the same conditions.
  std::optional<Conditions> at_both_ends;
  for (const Recorded& bad : recorded_.back()) {
    conditions_ = conditions_for(*bad.record.outline, id_);
    const Recorded* good = fitting_record(0);
    if (good == nullptr) continue;
    if (breaks_a_limit(limits_for(project_.config.budgets, id_), good->counters, bad.counters))
      return;
    at_both_ends = conditions_;
  }
  conditions_ = at_both_ends;
}

// Once a build is compared with records, their context must match too: a longer path to the
// checkout could otherwise look like a commit's doing.
const CommitSamples::Recorded* CommitSamples::fitting_record(std::size_t index) const {
  const auto found = std::ranges::find_if(recorded_[index], [&](const Recorded& one) {
    const Conditions& recorded = conditions_for(*one.record.outline, id_);
    return conditions_ &&
           (has_built_ ? recorded == *conditions_ : same_conditions(recorded, *conditions_));
  });
  return found != recorded_[index].end() ? &*found : nullptr;
}

std::optional<Counters> CommitSamples::recorded_counters(std::size_t index) const {
  const Recorded* recorded = fitting_record(index);
  return recorded != nullptr ? std::optional(recorded->counters.unpacked()) : std::nullopt;
}

const TestResult* CommitSamples::named_test(const Results& results) const {
  std::set<std::string> ids;
  for (const auto* tests : {&results.tests, &results.setups}) {
    for (const TestResult& test : *tests) {
      if (is_named(request_.test, test.id)) ids.insert(test.id);
    }
  }
  return find_test_or_setup(results, id_.empty() ? only_id(request_.test, ids) : id_);
}

Sample CommitSamples::build(std::size_t index) {
  if (!request_.build_command)
    return {.cause = "it has no record that fits, and there is no --build-command"};
  const HistoryCommit& commit = commits_[index];
  console_.log(
      log_safe(fmt::format("Building {}: {}", commit.commit.substr(0, 10), commit.subject)));
  MeasureRequest measure = request_.measure;
  measure.tests.filters = {glob_escape(id_)};
  if (id_.empty()) measure.tests.filters = {request_.test, "*::" + glob_escape(request_.test)};
  ++builds_;
  const Results results = measure_for_history(repository_, commit.commit, *request_.build_command,
                                              project_, measure, console_);
  const TestResult* test = named_test(results);
  if (test != nullptr && test->outcome == Outcome::measured) {
    id_ = test->id;
    return {*test, conditions_for(results, id_)};
  }
  if (!results.problems.empty()) return {.cause = first_line(results.problems[0])};
  // Its program may have failed as a whole.
  if (test == nullptr && !results.tests.empty()) test = results.tests.data();
  return {.cause = test != nullptr ? first_line(test->cause) : "it has no such test"};
}

const Sample& CommitSamples::at(std::size_t index) {
  if (samples_.contains(index)) return samples_.at(index);
  if (const Recorded* recorded = fitting_record(index)) {
    const Record* record = &recorded->record;
    return samples_[index] = {records_.value().tests({{record, id_}})[0],
                              conditions_for(*record->outline, id_), true};
  }
  const Sample& sample = samples_[index] = build(index);
  if (!sample.test || std::exchange(has_built_, true)) return sample;
  conditions_ = sample.conditions;
  const auto misfits = std::erase_if(samples_, [&](const auto& other) {
    return other.second.is_recorded && other.second.conditions != sample.conditions;
  });
  if (misfits == 0) return sample;
  console_.log(
      "The records were made under other conditions than this build, so they are not used.");
  throw RecordsDoNotFit();
}

}  // namespace grindgate
