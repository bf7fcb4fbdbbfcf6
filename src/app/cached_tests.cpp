#include "app/cached_tests.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "cache/hash.h"
#include "cache/key.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

bool is_steady(const TestResult& test) {
  return test.outcome == Outcome::measured &&
         std::ranges::count(test.runs, test.counters) == std::ssize(test.runs);
}

}  // namespace

CachedTests::CachedTests(ResultCache& cache, const ExecContext& context,
                         std::filesystem::path profiles)
    : cache_(cache), installation_(context.installation), profiles_(std::move(profiles)) {
  // Valgrind's own files and the probes are among the files that each test is seen to read.
  const auto own_hash = hash_of_file("/proc/self/exe", SIZE_MAX);
  if (!own_hash) throw refusal("the cache needs to read grindgate's own program: {}", last_error());
  for (const std::string& part :
       {*own_hash, installation_.valgrind, installation_.probes.string(),
        std::string(context.index.root()), fmt::format("{} {}", geteuid(), getegid())})
    add_field(context_, part);
}

std::string CachedTests::key_of(const PlannedTest& test) {
  const Program& program = *test.program;
  std::string& key = program_keys_[&program];
  if (key.empty()) {
    // The program is an input too. In the key, it saves trying the entries of its other builds.
    std::string context = context_;
    for (const Input& input : {Input{Access::Kind::read, program.target.command.at(0)},
                               Input{Access::Kind::look, program.target.working_directory}})
      add_field(context, cache_.files().state_of(input).value_or(""));
    key = program_key(program, conditions_of(program, installation_), context);
  }
  return test_key(test, key);
}

std::optional<TestResult> CachedTests::find(const PlannedTest& test) {
  const std::string key = key_of(test);
  return cache_.find(key, profiles_ / key);
}

void CachedTests::check_reruns(const PlannedTest& test, const TestResult& result) {
  if (!is_steady(result)) cache_.remove(key_of(test));
}

void CachedTests::store(const PlannedTest& test, const TestResult& result,
                        const Recordings& recordings) {
  if (result.outcome != Outcome::measured) return;
  std::string obstacle = is_steady(result) ? cache_.store(key_of(test), result, recordings)
                                           : "gave different figures in its runs";
  if (!obstacle.empty()) obstacles_[test.id] = std::move(obstacle);
}

std::string CachedTests::notice() const {
  constexpr std::size_t most_examples = 3;
  if (obstacles_.empty()) return "";
  std::vector<std::string> seen;
  std::vector<std::string> examples;
  for (const auto& [id, obstacle] : obstacles_) {
    if (seen.size() == most_examples || std::ranges::count(seen, obstacle) > 0) continue;
    seen.push_back(obstacle);
    examples.push_back(clean_line(abridge(id, 200) + ' ' + abridge(obstacle, 300)));
  }
  return fmt::format(
      "{} not cached{} {}.",
      counted(obstacles_.size(), "result") + (obstacles_.size() == 1 ? " was" : " were"),
      examples.size() < obstacles_.size() ? ". For example," : ":", join(examples, "; "));
}

}  // namespace grindgate
