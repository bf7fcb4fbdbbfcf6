#include "discover/ctest/identity.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "util/text.h"

namespace grindgate::ctest {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

bool has(const Words& words, std::string_view word) { return std::ranges::count(words, word) > 0; }

std::optional<Identity> as_gate(const Entry& test, const Binaries& binaries) {
  const Words& words = test.command;
  const auto runs_grindgate = [](const std::string& program, const std::string& command) {
    return fs::path(program).filename() == "grindgate" &&
           (command == "run" || command == "compare");
  };
  const auto call = std::ranges::adjacent_find(words, runs_grindgate);
  const bool unbuilt =
      words.empty() && has(test.labels, "grindgate") && test.name.starts_with("grindgate.");
  if (call == words.end() && !unbuilt) return std::nullopt;
  Identity gate{.role = Role::gate};
  if (const auto flag = std::find(call, words.end(), "--name"); words.end() - flag > 1) {
    gate.target = flag[1];
  } else if (words.end() - call > 2 && !call[2].starts_with('-')) {
    gate.target = binaries.name_of(call[2]);
  }
  return gate;
}

std::optional<Identity> as_placeholder(const Entry& test) {
  const std::size_t mark = test.name.rfind("_NOT_BUILT");
  if (!test.discovered || !test.command.empty() || mark == std::string::npos) return std::nullopt;
  return Identity{.role = Role::placeholder, .target = test.name.substr(0, mark)};
}

// Without the backslash before each of the `special` characters.
std::string unescaped(std::string_view text, std::string_view special) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size() && contains(special, text.substr(i + 1, 1))) ++i;
    plain += text[i];
  }
  return plain;
}

// The word at `at` selects the case and follows the binary, which a launcher may precede. The
// target is left as the binary's path.
Identity case_at(const Words& words, std::size_t at, std::string framework, std::string name,
                 const Words& dropped) {
  Identity identity{.role = Role::one_case,
                    .target = words[at - 1],
                    .framework = std::move(framework),
                    .case_name = std::move(name)};
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto starts = [&](const std::string& start) { return words[i].starts_with(start); };
    if (i < at || (i > at && !words[i].empty() && std::ranges::none_of(dropped, starts)))
      identity.command.push_back(words[i]);
  }
  return identity;
}

std::optional<Identity> as_case(const Entry& test, const Binaries& binaries) {
  Words words = test.command;
  const bool also_disabled = std::erase(words, "--gtest_also_run_disabled_tests") > 0;
  for (std::size_t at = 1; at < words.size(); ++at) {
    std::string_view word = words[at];
    if (consume(word, "--gtest_filter=")) {
      // gtest_add_tests names a test after its case, as a user's own add_test seldom does.
      const bool generated = test.discovered || test.disabled || contains(test.name, word);
      if (!generated || word.empty() || word.find_first_of("*?:-") != std::string::npos ||
          words[at - 1].starts_with('-') || (also_disabled && !test.discovered && !test.disabled)) {
        return std::nullopt;
      }
      return case_at(words, at, "gtest", std::string(word), {"--gtest_output="});
    }
    if (!test.discovered) continue;
    if (consume(word, "--test-case=") && !word.empty())
      return case_at(words, at, "doctest", unescaped(word, ","), {"--reporters=", "--out="});
    // Nothing but the binary tells Catch2's bare name from any other program's argument.
    const std::string name = unescaped(word, ",[]\\;");
    if (!name.empty() && contains(test.name, name) && binaries.is_catch2(words[at - 1]))
      return case_at(words, at, "catch2", name, {"--reporter ", "--out "});
  }
  return std::nullopt;
}

std::string target_name(std::string_view text) {
  std::string name = clean_line(text);
  for (std::size_t at = 0; (at = name.find("::", at)) != std::string::npos;)
    name.replace(at, 2, ".");
  if (name.ends_with(':')) name.back() = '.';
  return name.empty() ? "unnamed" : name;
}

// The folders in which each name occurs.
using Homes = std::map<std::string, std::set<fs::path>>;

// Gives out each name once.
class Names {
 public:
  explicit Names(fs::path build) : build_(std::move(build)) {}

  std::string take(const std::string& name, const fs::path& folder, const Homes& homes) {
    const fs::path way = folder.lexically_relative(build_);
    const bool qualify = homes.at(name).size() > 1 && way != "." && !way.string().starts_with("..");
    const std::string wanted = target_name(qualify ? (way / name).string() : name);
    std::string unique = wanted;
    while (!taken_.insert(unique).second)
      unique = fmt::format("{}#{}", wanted, ++repeats_[wanted] + 1);
    return unique;
  }

 private:
  fs::path build_;
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

// A binary gets a second target only for cases that CTest runs in a second way.
void name_cases(const std::vector<Entry>& tests, std::vector<Identity>& identities,
                const Binaries& binaries, Names& names) {
  std::set<fs::path> paths;
  for (const Identity& identity : identities) {
    if (identity.role == Role::one_case) paths.insert(identity.target);
  }
  Homes homes;
  for (const fs::path& binary : paths) homes[binaries.name_of(binary)].insert(binary.parent_path());

  const auto way = [&](std::size_t i) {
    return std::tie(identities[i].command, tests[i].working_directory, tests[i].environment,
                    tests[i].modifications, tests[i].disabled);
  };
  std::map<fs::path, Words> targets;
  std::map<std::pair<fs::path, std::string>, std::vector<std::size_t>> runs_of_case;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    Identity& identity = identities[i];
    if (identity.role != Role::one_case) continue;
    const fs::path binary = identity.target;
    auto& runs = runs_of_case[{binary, identity.case_name}];
    const std::size_t nth =
        std::ranges::find_if(runs, [&](std::size_t run) { return way(run) == way(i); }) -
        runs.begin();
    if (nth == runs.size()) runs.push_back(i);
    Words& known = targets[binary];
    if (nth == known.size())
      known.push_back(names.take(binaries.name_of(binary), binary.parent_path(), homes));
    identity.target = known[nth];
  }
}

}  // namespace

std::string Identity::id() const {
  return case_name.empty() ? target : target + "::" + clean_line(case_name);
}

std::vector<Identity> identify(const std::vector<Entry>& tests, const fs::path& build,
                               const Binaries& binaries) {
  std::vector<Identity> identities;

  Homes programs;
  for (const Entry& test : tests) {
    std::optional<Identity> found = as_gate(test, binaries);
    if (!found) found = as_placeholder(test);
    if (!found) found = as_case(test, binaries);
    const Identity& identity =
        identities.emplace_back(found.value_or(Identity{.command = test.command}));

    if (identity.role == Role::program) programs[test.name].insert(test.working_directory);
  }
  // Binaries choose first, since their ids must be those of "grindgate run BINARY".
  Names names(build);
  name_cases(tests, identities, binaries, names);
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (identities[i].role == Role::program)
      identities[i].target = names.take(tests[i].name, tests[i].working_directory, programs);
  }
  return identities;
}

}  // namespace grindgate::ctest
