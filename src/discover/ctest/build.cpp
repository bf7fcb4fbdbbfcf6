#include "discover/ctest/build.h"

#include <strings.h>

#include <algorithm>

#include "util/error.h"
#include "util/text.h"

namespace grindgate::ctest {
namespace fs = std::filesystem;
namespace {

// Listing may run each binary once, to discover its cases.
constexpr double listing_seconds = 600;

std::string with_backslashes(std::string_view text, std::string_view before) {
  std::string escaped;
  for (const char c : text) {
    if (before.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string cmake_string(const std::string& text) {
  return '"' + with_backslashes(text, "\\\"$") + '"';
}

std::vector<std::string> flags_for(const BuildFilter& filter) {
  std::vector<std::string> flags;
  if (filter.tests) flags.insert(flags.end(), {"-R", *filter.tests});
  if (filter.exclude) flags.insert(flags.end(), {"-E", *filter.exclude});
  for (const std::string& label : filter.labels) flags.insert(flags.end(), {"-L", label});
  for (const std::string& label : filter.exclude_labels) flags.insert(flags.end(), {"-LE", label});
  return flags;
}

// The folder that holds CMakeCache.txt, or an empty path if CMake did not configure this one.
fs::path top_of_build(fs::path folder) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "CMakeCache.txt")) return folder;
  }
  return {};
}

// Without a configuration that it knows, CTest leaves tests out of its list and says nothing.
// Discovery scripts also need its exact case, so this returns the build's own spelling.
std::string known_config(const fs::path& top, const BuildSource& source) {
  const std::string config = source.config.value_or("");
  std::vector<std::string> known;
  for (const auto& entry : fs::directory_iterator(top)) {
    const std::string stem = entry.path().stem();
    if (std::string_view name = stem;
        entry.path().extension() == ".ninja" && consume(name, "build-")) {
      if (strcasecmp(known.emplace_back(name).c_str(), config.c_str()) == 0) return known.back();
    }
  }
  std::ranges::sort(known);
  throw bad_input("this build has several configurations; give {} one of {}",
                  source.option("config"), join(known, ", "));
}

}  // namespace

Build::Build(const BuildSource& source, const Workspace& workspace)
    : folder_(fs::weakly_canonical(workspace.directory / source.folder)),
      env_(workspace.env),
      scratch_(fs::temp_directory_path() / "grindgate-ctest-XXXXXX") {
  if (!fs::is_regular_file(folder_ / "CTestTestfile.cmake")) {
    throw bad_input("{}ctest: {} {}; name the build folder in which ctest finds the tests",
                    source.from_config ? "" : "--", source.folder,
                    fs::exists(folder_) ? "holds no CTestTestfile.cmake" : "does not exist");
  }
  const fs::path top = top_of_build(folder_);
  const std::string cache = top.empty() ? "" : read_file(top / "CMakeCache.txt");

  // An older CTest on PATH may not read what the build's own CMake wrote.
  if (const auto own = cache_entry(cache, "CMAKE_CTEST_COMMAND"); fs::exists(own)) ctest_ = {own};
  if (cache_entry(cache, "CMAKE_GENERATOR") == "Ninja Multi-Config") {
    ctest_.insert(ctest_.end(), {"-C", known_config(top, source)});
  } else if (source.config) {
    ctest_.insert(ctest_.end(), {"-C", *source.config});
  }
  write_atomically(scratch_.path() / "CTestCustom.cmake",
                   fmt::format("include({} OPTIONAL)\nset(CTEST_CUSTOM_PRE_TEST \"\")\n"
                               "set(CTEST_CUSTOM_POST_TEST \"\")\n",
                               cmake_string(folder_ / "CTestCustom.cmake")));
}

Command Build::ctest_with(const std::vector<std::string>& flags, const std::string& script) const {
  write_atomically(scratch_.path() / "CTestTestfile.cmake",
                   fmt::format("subdirs({})\n{}", cmake_string(folder_), script));
  Command command{.argv = ctest_, .directory = scratch_.path(), .env = env_};
  command.argv.insert(command.argv.end(), flags.begin(), flags.end());
  return command;
}

std::vector<Entry> Build::list(const BuildFilter& filter) const {
  const std::vector<std::string> selection = flags_for(filter);
  std::vector<std::string> flags = selection;
  flags.emplace_back("--show-only=json-v1");
  const auto [status, output] = run_and_capture(ctest_with(flags), listing_seconds);
  // CTest carries on after a bad expression, which then matches nothing.
  if (std::string_view text = output; consume(text, "RegularExpression::compile(): ")) {
    throw bad_input("CTest rejects a regular expression in {}: {}", shell_command(selection),
                    text.substr(0, text.find('\n')));
  }
  if (!status.succeeded()) {
    throw refusal("CTest could not list the tests of {} ({}):\n{}", folder_.string(),
                  status.describe(), abridge(trim(output), 2000));
  }
  return read_listing(output);
}

CommandResult Build::run(const Entry& test, double timeout_seconds) {
  // CTest takes a relative working directory from where it started.
  const std::string script =
      fs::path(test.working_directory).is_absolute()
          ? ""
          : fmt::format("set_tests_properties({} PROPERTIES WORKING_DIRECTORY {})\n",
                        cmake_string(test.name), cmake_string(folder_ / test.working_directory));
  const std::string pattern = '^' + with_backslashes(test.name, "\\^$.[]()|?*+") + '$';
  Command command =
      ctest_with({"-R", pattern, "-FA", ".*", "--output-on-failure", "--no-tests=error"}, script);
  command.keep_orphans = true;
  return children_.emplace_back(command, false).finish(timeout_seconds, 1 << 14);
}

}  // namespace grindgate::ctest
