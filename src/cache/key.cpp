#include "cache/key.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backend/backend.h"
#include "cache/hash.h"

namespace grindgate {
namespace {

void add_list(std::string& text, const std::vector<std::string>& items) {
  add_field(text, std::to_string(items.size()));
  for (const std::string& item : items) add_field(text, item);
}

void add_map(std::string& text, const std::map<std::string, std::string>& items) {
  add_field(text, std::to_string(items.size()));
  for (const auto& [name, value] : items) add_list(text, {name, value});
}

void add_case(std::string& text, const Case& test) {
  add_list(text,
           {test.name, test.suite, test.selector, test.parameter, test.disabled ? "off" : "on"});
}

void add_target(std::string& text, const Target& target, const std::string& toggle) {
  // Every member is named, so that a new one does not compile until it has been considered here.
  // `command` and `env` already hold the size and what `pass_env` lets through, and `cases` only
  // selects tests. The content of an input and of the standard input is among the files that the
  // test is seen to read.
  const auto& [name, command, working_directory, env, pass_env, framework, region, tools, callgrind,
               massif, isolation, timeout, stack_size, max_threads, sizes, case_functions,
               iterations, inputs, inputs_folder, standard_input, exit_codes, cases, rules, locks,
               serial] = target;
  add_list(text, {name, working_directory, framework, region.function});
  add_list(text, command);
  add_list(text, case_functions);
  add_list(text, {std::to_string(iterations), standard_input, inputs.empty() ? "one" : "each",
                  fmt::format("{}", fmt::join(exit_codes, " "))});
  add_map(text, env);
  add_field(text, fmt::format("{} {} {} {} {} {} {}", static_cast<int>(region.kind),
                              static_cast<int>(isolation), timeout, serial, cases.has_value(),
                              rules.skip_return_code.value_or(-1), rules.will_fail));
  for (const auto* list :
       {&locks, &rules.skip_patterns, &rules.pass_patterns, &rules.fail_patterns})
    add_list(text, *list);
  add_field(text, callgrind.measures_stack ? "stack" : "");
  // The other members become Valgrind's options.
  for (const Tool tool : tools) add_list(text, valgrind_arguments(tool, target, {toggle}, ""));
}

}  // namespace

std::string program_key(const Program& program, const Conditions& conditions,
                        const std::string& context) {
  std::string text;
  add_field(text, context);
  add_target(text, program.target, program.toggle);
  for (const auto* map : {&conditions.settings, &conditions.toolchain, &conditions.context})
    add_map(text, *map);
  // These tell whether the .dwo files are there, which only grindgate itself reads. The program
  // holds a hash of the content of each.
  add_list(text, program.notices);
  add_field(text, program.heap_warning);
  // A set-up's arguments name the cases whose suites it covers.
  if (program.target.region.kind == RegionKind::setup) {
    for (const Case& test : program.cases) add_case(text, test);
  }
  return hash_of(text);
}

std::string test_key(const PlannedTest& test, const std::string& of_program) {
  std::string text;
  add_list(text, {of_program, test.id});
  add_case(text, *test.test_case);
  return hash_of(text);
}

}  // namespace grindgate
