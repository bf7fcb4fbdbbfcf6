#include "exec/import.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "backend/backend.h"
#include "exec/kept_profiles.h"
#include "exec/measure.h"
#include "exec/sources.h"
#include "os/files.h"
#include "store/json.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

struct FoundProfile {
  std::string path;
  Tool tool = Tool::callgrind;
  std::string command;
  std::string process;  // its pid, or else its path; files of one process are parts of one run
};

FoundProfile identify(const std::string& path) {
  std::ifstream in(path);
  if (!in || std::filesystem::is_directory(path))
    throw bad_input("cannot read {}: {}", path, in ? "it is a folder" : last_error());
  std::string start(64 << 10, '\0');
  start.resize(in.read(start.data(), std::ssize(start)).gcount());
  // Later tools are asked first, as callgrind's format has no fixed start and is the least
  // distinct.
  for (std::size_t i = tool_names.size(); i-- > 0;) {
    const auto tool = static_cast<Tool>(i);
    if (const auto origin = backend_for(tool).recognise(start))
      return {path, tool, origin->command, origin->pid.value_or(path)};
  }
  throw bad_input("{} is {}", path,
                  start.empty() ? "empty, as Valgrind leaves it after a kill or an exec"
                                : "neither a callgrind nor a massif file");
}

std::string program_name_in(const std::string& command) {
  return std::filesystem::path(command.substr(0, command.find(' '))).filename();
}

// "./build/sort big.txt" gives "sort::big.txt".
std::string id_of_command(const std::string& command) {
  const auto space = std::min(command.find(' '), command.size());
  const std::string program = program_name_in(command);
  return clean_line(space == command.size() ? program : program + "::" + command.substr(space + 1));
}

// Reads the profiles of one test, and copies them into `folder`.
TestResult import_test(const std::string& id, const std::vector<FoundProfile>& profiles,
                       Conditions& conditions, CodeIndex& index,
                       const std::filesystem::path& folder) {
  // An imported profile includes the program's start-up, so it is comparable with no measured run.
  conditions.settings["region"] = "imported";
  std::map<Tool, std::vector<std::string>> paths;
  for (const FoundProfile& profile : profiles) paths[profile.tool].push_back(profile.path);
  const ProfileFiles files{
      .open = [](const std::string& path) { return std::make_unique<std::ifstream>(path); }};

  ImportedTest imported{id, program_name_in(profiles.back().command), "", conditions};
  TestResult test{id, Outcome::measured};
  SiteTotals sites("");
  Detail detail;
  for (const auto& [tool, names] : paths) {
    Figures figures = backend_for(tool).import_files(names, files, imported, index);
    test.counters.merge(figures.counters);
    test.notes.insert(test.notes.end(), figures.notes.begin(), figures.notes.end());
    sites.add(figures.sites);
    replace_parts(detail, std::move(figures.detail));
  }
  test.attribution = attribution_of(sites.sorted());
  read_source(detail.lines, index);

  create_directories(folder);
  for (const FoundProfile& profile : profiles) {
    detail.files.push_back(kept_name(profile.tool, detail.files.size() + 1));
    std::filesystem::copy_file(profile.path, folder / detail.files.back());
  }
  write_atomically(folder / "detail.json", detail_to_json(detail));
  test.profiles = folder;
  return test;
}

}  // namespace

Results import_profiles(const std::vector<std::string>& files, const std::optional<std::string>& id,
                        CodeIndex& index, const std::filesystem::path& folder) {
  std::map<std::string, std::vector<FoundProfile>> tests;
  std::set<std::filesystem::path> seen;
  for (const std::string& path : files) {
    FoundProfile profile = identify(path);
    if (!seen.insert(std::filesystem::canonical(path)).second) continue;
    auto& others = tests[id.value_or(id_of_command(profile.command))];
    if (!id && profile.command.empty())
      throw bad_input("{} names no command; give the test's id with --name", path);
    for (const FoundProfile& other : others) {
      if (id || other.tool != profile.tool || other.process == profile.process) continue;
      throw bad_input(
          "{} and {} are of the same command; import one of them or, if they are processes of one "
          "run, join them with --name",
          other.path, path);
    }
    others.push_back(std::move(profile));
  }
  Results results{.selections = {{}}};
  for (const auto& [name, profiles] : tests) {
    results.tests.push_back(import_test(name, profiles, results.conditions[target_of(name)], index,
                                        folder / std::to_string(results.tests.size())));
    results.selections[0].filters.push_back(glob_escape(name));
  }
  return results;
}

}  // namespace grindgate
