#include "store/join.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "model/conditions.h"
#include "model/stopped_early.h"
#include "util/text.h"

namespace grindgate {
namespace {

template <typename Item>
void add_new(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::find(items, item) == items.end()) items.push_back(item);
  }
}

std::string shard_name(const Part& part) {
  const auto& shard = part.results.shard;
  return shard ? fmt::format("{} (shard {}/{})", part.file, shard->index, shard->count)
               : part.file + " (not a shard)";
}

// Reports and removes parts that repeat a shard or come from another split than the first shard,
// and reports missing shards.
void check_shards(std::vector<Part>& parts, std::vector<std::string>& errors) {
  const auto first =
      std::ranges::find_if(parts, [](const Part& part) { return part.results.shard.has_value(); });
  if (first == parts.end()) return;
  const Shard plan = first->results.shard.value_or(Shard{});
  const std::string first_name = shard_name(*first);
  std::map<int, std::string> files;
  std::erase_if(parts, [&](const Part& part) {
    const auto& shard = part.results.shard;
    if (!shard || shard->count != plan.count || shard->plan != plan.plan) {
      errors.push_back(fmt::format(
          "mismatched shards: {} is from another split than {}; give every shard the same build, "
          "filters, baseline and shard count",
          shard_name(part), first_name));
      return true;
    }
    const auto [earlier, inserted] = files.emplace(shard->index, part.file);
    if (!inserted)
      errors.push_back(
          fmt::format("repeated shard: {} is also in {}", shard_name(part), earlier->second));
    return !inserted;
  });

  std::vector<std::string> missing;
  for (int index = 1; index <= plan.count && missing.size() <= 10; ++index) {
    if (files.contains(index)) continue;
    missing.push_back(missing.size() < 10 ? fmt::format("{}/{}", index, plan.count) : "and more");
  }
  if (missing.empty()) return;
  errors.push_back(fmt::format("missing shard {}; give the results of all {} shards",
                               join(missing, ", "), plan.count));
}

// Removes tests that were measured under other settings than an earlier part used for their target.
// The joined results may be accepted as a baseline, which has one set of settings for each target.
void join_conditions(Part& part, Joined& joined) {
  for (const auto& [target, conditions] : part.results.conditions) {
    const Conditions& earlier = joined.results.conditions.emplace(target, conditions).first->second;
    if (const auto changes = differences(earlier.settings, conditions.settings); !changes.empty()) {
      joined.errors.push_back(
          fmt::format("mismatched results: {} measured {} under other settings: {}", part.file,
                      target, describe_differences(changes)));
      const auto of_target = [&name = target](const TestResult& test) {
        return target_of(test.id) == name;
      };
      std::erase_if(part.results.tests, of_target);
      std::erase_if(part.results.setups, of_target);
    }
    if (const auto changes = recorded_differences(earlier.toolchain, conditions.toolchain);
        !changes.empty()) {
      joined.results.notices.push_back(fmt::format("{} measured {} with another toolchain: {}",
                                                   part.file, target,
                                                   describe_differences(changes)));
    }
  }
}

void join_tests(std::vector<Part>& parts, Joined& joined) {
  std::map<std::string, const Part*> sources;
  for (Part& part : parts) {
    std::size_t repeats = 0;
    std::string example;
    for (TestResult& test : part.results.tests) {
      const auto [source, inserted] = sources.emplace(test.id, &part);
      if (inserted) {
        joined.results.tests.push_back(std::move(test));
      } else if (repeats++ == 0) {
        example = fmt::format("{}, which is also in {}", test.id, source->second->file);
      }
    }
    if (repeats == 0) continue;
    joined.errors.push_back(fmt::format("{} has {}, such as {}; give each test's results once",
                                        part.file, counted(repeats, "repeated test"), example));
  }
  std::ranges::sort(joined.results.tests, {}, &TestResult::id);
}

// Several parts may measure the same program's set-up. The costliest measurement is kept, since a
// part that ran fewer suites may have seen less of it.
void join_setups(std::vector<Part>& parts, Results& whole) {
  const auto rank = [](const TestResult& setup) {
    return std::tuple(setup.outcome == Outcome::measured,
                      count_of(metric_of(Cost::ir), setup.counters),
                      count_of(metric_of(Cost::peak_heap), setup.counters));
  };
  std::map<std::string, TestResult*> costliest;
  for (Part& part : parts) {
    for (TestResult& setup : part.results.setups) {
      TestResult*& kept = costliest[setup.id];
      if (kept == nullptr || rank(setup) > rank(*kept)) kept = &setup;
    }
  }
  for (const auto& [id, setup] : costliest) whole.setups.push_back(std::move(*setup));
}

}  // namespace

Joined join_results(std::vector<Part> parts) {
  Joined joined{.results = {.joined = true}};
  Results& whole = joined.results;
  check_shards(parts, joined.errors);
  for (Part& part : parts) {
    const Results& results = part.results;
    add_new(whole.selections,
            results.selections.empty() ? std::vector{Selection{}} : results.selections);
    if (&part == parts.data()) whole.commit = results.commit;
    if (whole.commit != results.commit) whole.commit.clear();
    add_new(whole.problems, results.problems);
    add_new(whole.notices, results.notices);
    add_new(whole.left_out, results.left_out);
    // Shards run in parallel, so their times do not add up.
    whole.seconds =
        results.shard ? std::max(whole.seconds, results.seconds) : whole.seconds + results.seconds;
    if (parts.size() > 1 && !results.shard && results.tests.empty() && results.problems.empty()) {
      joined.errors.push_back(part.file + " holds no test");
    }
    if (parts.size() > 1 && std::ranges::any_of(results.problems, is_stopped_early))
      joined.errors.push_back(part.file + " is incomplete; measure it again without --fail-fast");
    join_conditions(part, joined);
  }
  join_tests(parts, joined);
  join_setups(parts, whole);
  add_new(whole.problems, joined.errors);
  return joined;
}

}  // namespace grindgate
