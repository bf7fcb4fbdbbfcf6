#include "discover/program.h"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "backend/backend.h"
#include "discover/binary.h"
#include "discover/build_facts.h"
#include "discover/corpus.h"
#include "discover/launchers.h"
#include "discover/listing.h"
#include "discover/sandbox.h"
#include "model/matching.h"
#include "os/child.h"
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
  if (!target.standard_input.empty() && !target.standard_input.starts_with(input_placeholder))
    target.standard_input = workspace.directory / target.standard_input;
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

bool measures_tests(const Region& region) {
  return region.kind == RegionKind::automatic || region.kind == RegionKind::test;
}

const Framework* framework_for(const Target& target, const Binary& binary) {
  if (target.runs_whole()) return nullptr;
  if (target.framework != "auto") return find_framework(target.framework);
  const Framework* found = binary.framework();
  if (found != nullptr && !found->may_be_one_test) return found;
  if (!target.case_functions.empty() && found != &google_benchmark()) return &function_cases();
  return measures_tests(target.region) ? found : nullptr;
}

// A program can have a C harness's symbols and still run its cases in another way, as the runners
// that Unity's scripts generate do. It is then one test.
void find_cases(Program& program, const Binary& binary) {
  try {
    program.cases = list_cases(program, binary);
  } catch (const Error&) {
    const Target& target = program.target;
    if (!program.selects_only_in_probe() || target.framework != "auto" ||
        !target.case_functions.empty() || DeferredInterrupts::is_pending())
      throw;
    program.notices.push_back(fmt::format(
        "{} is measured as one test, because it listed no {} case. To split it, name its cases' "
        "functions with \"cases: {{function: GLOB}}\".",
        target.name, program.framework->title));
    program.framework = nullptr;
    program.forks_at_tests = false;
    program.target.region.kind = RegionKind::process;
  }
}

void check_standard_input(const Program& program) {
  if (program.target.standard_input.empty()) return;
  for (const Case& test : program.cases) {
    const std::string path = with_input(program.target, test).standard_input;
    if (!std::filesystem::is_regular_file(path) || access(path.c_str(), R_OK) != 0)
      throw refusal("its stdin, {}, is not a file that can be read", path);
  }
}

// Google Benchmark repeats a loop until some time has passed, so slower code only runs less often.
std::string fixed_time_warning(const Program& program, const Binary& binary) {
  const auto fixes_iterations = [](const std::string& argument) {
    return argument.starts_with("--benchmark_min_time=") &&
           (argument.ends_with('x') || argument.ends_with("=0"));
  };
  if (program.framework != nullptr || binary.framework() != &google_benchmark() ||
      std::ranges::any_of(program.target.command, fixes_iterations))
    return "";
  return "Google Benchmark runs it for a fixed time, so a slowdown may not show in its figures. "
         "Remove \"framework\" and \"region\" to measure each benchmark at a fixed number of "
         "iterations.";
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
  if (program.framework != nullptr && program.framework->may_be_one_test &&
      !measures_tests(region)) {
    throw refusal(
        "its {} cases can be measured only with \"region: test\"; remove \"region\", or set "
        "\"framework: none\"",
        program.framework->title);
  }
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
  program.forks_at_tests = program.framework->selection != CaseSelection::by_arguments &&
                           binary.defines_all(program.framework->fork_symbols);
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
  if (!target.inputs.empty()) program.cases = list_inputs(target, workspace);
  if (program.framework != nullptr) find_cases(program, binary);
  check_standard_input(program);
  if (target.cases) keep_wanted_cases(program);

  const Region& region = program.target.region;
  program.conditions.settings = option_settings(target);
  program.conditions.settings["region"] = std::string(name_in(region_names, region.kind)) +
                                          (region.function.empty() ? "" : ' ' + region.function);
  if (!target.inputs.empty()) program.conditions.settings[inputs_setting] = "files";
  if (const Framework* framework = program.framework; framework != nullptr) {
    program.target.env.insert(framework->variables.begin(), framework->variables.end());
    auto& settings = program.conditions.settings;
    if (framework->may_be_one_test) settings[framework_setting] = framework->name;
    if (framework == &google_benchmark())
      settings[iterations_setting] = std::to_string(target.iterations);
  }
  program.warning = fixed_time_warning(program, binary);
  program.heap_warning = binary.heap_warning();
  add_build_facts(program, wrapped ? *wrapped : binary);
  return program;
}

}  // namespace grindgate
