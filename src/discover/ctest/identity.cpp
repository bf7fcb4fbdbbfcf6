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

bool has(const Arguments& argv, std::string_view argument) {
  return std::ranges::count(argv, argument) > 0;
}

std::optional<Identity> as_gate(const Entry& test, const Binaries& binaries) {
  const Arguments& argv = test.command;
  const auto runs_grindgate = [](const std::string& program, const std::string& command) {
    return fs::path(program).filename() == "grindgate" &&
           (command == "run" || command == "compare");
  };
  const auto call = std::ranges::adjacent_find(argv, runs_grindgate);
  const bool unbuilt =
      argv.empty() && has(test.labels, "grindgate") && test.name.starts_with("grindgate.");
  if (call == argv.end() && !unbuilt) return std::nullopt;
  Identity gate{.role = Role::gate};
  if (const auto flag = std::find(call, argv.end(), "--name"); argv.end() - flag > 1) {
    gate.target = flag[1];
  } else if (argv.end() - call > 2 && !call[2].starts_with('-')) {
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

// The case's name, if the argument at `at` is the one that the framework's CMake script adds to
// select a case. The binary precedes that argument, and a launcher may precede the binary.
std::optional<std::string> selected_case(const Entry& test, const Arguments& argv, std::size_t at,
                                         const Framework& framework, const Binaries& binaries) {
  const CtestConventions& conventions = *framework.ctest;
  std::string_view argument = argv[at];
  if (!consume(argument, conventions.case_flag) || argument.empty() ||
      argument.find_first_of(conventions.wildcards) != std::string_view::npos) {
    return std::nullopt;
  }
  std::string name = unescaped(argument, conventions.escaped);
  bool is_generated = test.discovered;
  if (conventions.scans_sources) {
    // A script that scans the sources names a test after its case, as a user's add_test seldom
    // does.
    is_generated |=
        test.disabled || (contains(test.name, name) && !has(test.command, conventions.added_flag));
    if (argv[at - 1].starts_with('-')) return std::nullopt;
  }
  if (!is_generated) return std::nullopt;
  // Only the binary's symbols tell a bare name from the argument of any other program.
  if (conventions.case_flag.empty() &&
      !(contains(test.name, name) && binaries.uses(argv[at - 1], framework)))
    return std::nullopt;
  return name;
}

// The target is left as the binary's path.
std::optional<Identity> as_case(const Entry& test, const Binaries& binaries) {
  for (const Framework* framework : frameworks()) {
    if (!framework->ctest) continue;
    const CtestConventions& conventions = *framework->ctest;
    Arguments argv = test.command;
    if (!conventions.added_flag.empty()) std::erase(argv, conventions.added_flag);
    for (std::size_t at = 1; at < argv.size(); ++at) {
      auto name = selected_case(test, argv, at, *framework, binaries);
      if (!name) continue;
      Identity identity{Role::one_case, argv[at - 1], {}, framework, std::move(*name)};
      for (std::size_t i = 0; i < argv.size(); ++i) {
        const auto starts = [&](std::string_view flag) { return argv[i].starts_with(flag); };
        if (i < at ||
            (i > at && !argv[i].empty() && std::ranges::none_of(conventions.report_flags, starts)))
          identity.command.push_back(argv[i]);
      }
      return identity;
    }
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
using FoldersByName = std::map<std::string, std::set<fs::path>>;

// Gives out each name once.
class Names {
 public:
  explicit Names(fs::path build) : build_(std::move(build)) {}

  std::string take(const std::string& name, const fs::path& folder, const FoldersByName& folders) {
    const fs::path relative = folder.lexically_relative(build_);
    const bool qualify =
        folders.at(name).size() > 1 && relative != "." && !relative.string().starts_with("..");
    const std::string wanted = target_name(qualify ? (relative / name).string() : name);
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

// A binary gets a second target only for cases that CTest runs again with other settings.
void name_cases(const std::vector<Entry>& tests, std::vector<Identity>& identities,
                const Binaries& binaries, Names& names) {
  std::set<fs::path> paths;
  for (const Identity& identity : identities) {
    if (identity.role == Role::one_case) paths.insert(identity.target);
  }
  FoldersByName folders;
  for (const fs::path& binary : paths)
    folders[binaries.name_of(binary)].insert(binary.parent_path());

  const auto settings = [&](std::size_t i) {
    return std::tie(identities[i].command, tests[i].working_directory, tests[i].environment,
                    tests[i].modifications, tests[i].disabled);
  };
  std::map<fs::path, Arguments> targets;
  std::map<std::pair<fs::path, std::string>, std::vector<std::size_t>> runs_of_case;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    Identity& identity = identities[i];
    if (identity.role != Role::one_case) continue;
    const fs::path binary = identity.target;
    auto& runs = runs_of_case[{binary, identity.case_name}];
    const std::size_t nth =
        std::ranges::find_if(runs, [&](std::size_t run) { return settings(run) == settings(i); }) -
        runs.begin();
    if (nth == runs.size()) runs.push_back(i);
    Arguments& known = targets[binary];
    if (nth == known.size())
      known.push_back(names.take(binaries.name_of(binary), binary.parent_path(), folders));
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

  FoldersByName programs;
  for (const Entry& test : tests) {
    std::optional<Identity> found = as_gate(test, binaries);
    if (!found) found = as_placeholder(test);
    if (!found) found = as_case(test, binaries);
    const Identity& identity =
        identities.emplace_back(found.value_or(Identity{.command = test.command}));

    if (identity.role == Role::program) programs[test.name].insert(test.working_directory);
  }
  // Binaries are named first, since their ids must be those of "grindgate run BINARY".
  Names names(build);
  name_cases(tests, identities, binaries, names);
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (identities[i].role == Role::program)
      identities[i].target = names.take(tests[i].name, tests[i].working_directory, programs);
  }
  return identities;
}

}  // namespace grindgate::ctest
