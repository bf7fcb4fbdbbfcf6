#include "discover/program.h"

#include <algorithm>
#include <set>

#include "backend/backend.h"
#include "discover/binary.h"
#include "discover/build_facts.h"
#include "discover/launchers.h"
#include "discover/sandbox.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Makes the paths of the program and of its working directory absolute.
void locate(Target& target, const Workspace& workspace) {
  std::string& name = target.command.at(0);
  const auto path = find_program(name, target.env, workspace);
  if (!path) {
    if (exists(workspace.directory / name)) throw refusal("{} is not an executable file", name);
    throw refusal("{} does not exist{}; build it first", name,
                  contains(name, "/") ? "" : ", here or on PATH");
  }
  name = *path;
  const std::filesystem::path directory = workspace.directory / target.working_directory;
  if (!is_directory(directory))
    throw refusal("its working directory {} does not exist", target.working_directory);
  target.working_directory = directory;
}

// The program that a wrapper starts, if its path is one of the wrapper's arguments.
std::optional<Binary> program_among_arguments(Target target) {
  const std::vector<std::string> arguments(target.command.begin() + 1, target.command.end());
  for (const std::string& argument : arguments) {
    const auto path = find_program(argument, "", target.working_directory);
    if (!path || path->starts_with("/usr/") || path->starts_with("/bin/")) continue;
    target.command = {*path};
    try {
      if (Binary binary(target); !binary.is_wrapper()) return binary;
    } catch (const Error&) {
      // It may be only an input file, or need the environment that the wrapper sets up.
    }
  }
  return std::nullopt;
}

const Framework* framework_for(const Target& target, const Binary& binary) {
  if (target.framework == "auto") return binary.framework();
  return find_framework(target.framework);
}

std::vector<Case> list_with(const Framework& framework, const Program& program) {
  const Sandbox sandbox;
  const Arguments own = program.own_arguments();
  const auto [status, output] = run_and_capture(
      sandbox.command(program.target, framework.list_arguments(own, sandbox.report_path())),
      program.target.timeout);
  try {
    // The exit code is not checked, because Catch2 2 exits with the number of tests.
    if (status.signal != 0 || status.timed_out)
      throw refusal("it {}", status.timed_out ? "timed out" : "crashed");
    return framework.read_list(own, output, sandbox.take_report());
  } catch (const Error& error) {
    throw refusal(
        "it did not list its {} cases ({}): {}. If it is no such program, set \"framework\"\n{}",
        framework.title, status.describe(), error.what(), abridge(output, 2000));
  }
}

// Tries the rows of the framework's major versions in turn, since their symbols are the same.
void list_cases(Program& program) {
  const auto rows = frameworks();
  for (auto row = std::ranges::find(rows, program.framework);; ++row) {
    try {
      program.cases = list_with(**row, program);
      break;
    } catch (const Error&) {
      if (row + 1 == rows.end() || row[1]->name != program.framework->name) throw;
    }
  }
  if (program.cases.empty())
    throw refusal("it lists no {} case; check its arguments", program.framework->title);
}

// Keeps the cases that CTest names.
void keep_wanted_cases(Program& program) {
  const bool omits_suite = program.framework != nullptr && program.framework->ctest &&
                           program.framework->ctest->omits_suite;
  const std::set<std::string> wanted(program.target.cases->begin(), program.target.cases->end());
  std::set<std::string> absent = wanted;
  const std::vector<Case> all = program.cases;
  std::erase_if(program.cases, [&](const Case& test) {
    const std::string bare =
        omits_suite && !test.suite.empty() ? test.name.substr(test.suite.size() + 1) : test.name;
    absent.erase(bare);
    return !wanted.contains(bare);
  });
  if (absent.empty()) return;
  // The script keeps the names in a CMake list, where ";" and square brackets are special.
  const std::string& name = *absent.begin();
  const auto is_mangled = [](const Case& test) {
    return contains(test.name, ";") ||
           std::ranges::count(test.name, '[') != std::ranges::count(test.name, ']');
  };
  if (const auto odd = std::ranges::find_if(all, is_mangled); odd != all.end()) {
    throw refusal(
        "CMake's discovery script mangled the name of the case \"{}\", because of its \";\" or "
        "unmatched bracket, "
        "and CTest asks for \"{}\"; rename the case, or measure the binary without --ctest",
        odd->name, name);
  }
  throw refusal("it has no case \"{}\", which CTest names; build it again", name);
}

void resolve_region(Program& program, const Binary& binary) {
  Region& region = program.target.region;
  if (region.kind == RegionKind::automatic)
    region.kind = program.framework != nullptr ? RegionKind::test : RegionKind::process;
  const bool has_callgrind = program.target.tools.contains(Tool::callgrind);
  if (region.is_marked()) {
    if (region.kind == RegionKind::function && has_callgrind)
      program.toggle = binary.toggle_for(region.function);
    return;
  }
  if (has_callgrind && binary.has_markers()) {
    throw refusal(
        "it has CALLGRIND_ markers, which would hide part of its cost; set \"region: markers\", or "
        "build with -DNVALGRIND");
  }
  if (region.kind != RegionKind::test) return;
  if (program.framework == nullptr)
    throw refusal(
        "\"region: test\" needs a test framework, and none was recognised; set \"framework\"");
  if (!binary.is_wrapper() && !binary.defines_all(program.framework->region_symbols)) {
    throw refusal(
        "its {} is stripped of the symbols that show where a test begins and ends; build without "
        "-s and strip, or set \"region: process\"",
        program.framework->title);
  }
  program.forks_at_tests = binary.defines_all(program.framework->fork_symbols);
}

}  // namespace

Program inspect(Target target, const Workspace& workspace) {
  unwrap_launchers(target);
  locate(target, workspace);
  pass_environment(workspace.env, target);
  const Binary binary(target);
  const auto wrapped = binary.is_wrapper() ? program_among_arguments(target) : std::nullopt;
  if ((wrapped ? *wrapped : binary).uses_openmp()) pin_openmp(target);
  Program program{target, framework_for(target, binary), binary.is_wrapper()};
  resolve_region(program, binary);
  program.cases = {{}};
  if (program.framework != nullptr) list_cases(program);
  if (target.cases) keep_wanted_cases(program);

  const Region& region = program.target.region;
  program.conditions.settings = option_settings(target);
  program.conditions.settings["region"] = std::string(name_in(region_names, region.kind)) +
                                          (region.function.empty() ? "" : ' ' + region.function);
  program.heap_warning = binary.heap_warning();
  add_build_facts(program, wrapped ? *wrapped : binary);
  return program;
}

}  // namespace grindgate
