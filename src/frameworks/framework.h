#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/results.h"
#include "protocol/protocol.h"

namespace grindgate {

struct Case {
  std::string name;      // the CASE part of its id, as the framework spells it
  std::string suite;     // may be empty
  std::string selector;  // what the framework's command line takes to run only this case
  bool disabled = false;
  std::string parameter;  // as in TestResult
  std::string_view why_disabled = "it is disabled";
  bool has_own_iterations = false;   // a benchmark whose source fixes their number
  std::vector<std::string> symbols;  // of a case that is a function; `selector` has their addresses
};

// What a framework's own report says about the run of one case.
struct CaseReport {
  Outcome outcome = Outcome::measured;  // or skipped, failed or refused
  std::string message;                  // the cause, or a note on a measured case
};

using Arguments = std::vector<std::string>;

// How a fork server makes the framework run one case.
enum class CaseSelection {
  // The framework is told to run everything, and the probe lets only the wanted case through.
  by_name_in_probe,
  // The arguments select a placeholder, which each fork overwrites in memory with the wanted case.
  by_placeholder,
  // The arguments name it.
  by_arguments,
  // No argument can name it. The probe asks before each case, with one line of that case's
  // selector.
  only_in_probe,
};

// How to tell the framework's code from the project's in a profile.
struct FrameworkCode {
  std::vector<std::string_view> libraries;     // prefixes of its shared libraries' file names
  std::vector<std::string_view> namespaces;    // prefixes of its functions' names
  std::vector<std::string_view> headers;       // parts of its source files' paths
  std::vector<std::string_view> test_callers;  // prefixes of the functions that call a test
  // Parts of the names that it makes up for tests' functions, by numbering them through a file.
  std::vector<std::string_view> numbered_tests;
  std::string_view fixture_factory;  // suffix of the function that creates a test's object
  // Prefixes of the functions of other libraries that it can be built on, and a project may use
  // too.
  std::vector<std::string_view> dependencies;
  // Parts of the names of the functions that its macros add to the project to register tests.
  std::vector<std::string_view> registrars;
};

// How the framework's CMake script registers one case as a CTest test.
struct CtestConventions {
  std::string_view case_flag;   // precedes the case's name; empty if the name is a bare argument
  std::string_view escaped;     // the characters of the name that get a backslash before them
  std::string_view wildcards;   // a name with one of these selects several cases
  std::string_view added_flag;  // an argument that the script adds to every test
  std::vector<std::string_view> report_flags;  // prefixes of the arguments that save a report
  bool scans_sources = false;  // it can also add tests when CMake runs, by reading the sources
  bool omits_suite = false;    // CTest knows a case without its suite
  // The script sets these two to recognise a skip, which grindgate reads from the report instead.
  std::string_view skip_pattern;
  std::optional<int> skip_return_code;
};

// Everything that grindgate knows about one test framework. Symbols are globs over mangled names.
// The functions that make arguments take the user's own and return the whole list. The functions
// that read throw an Error for what they cannot read.
struct Framework {
  std::string_view name;   // as in the config
  std::string_view title;  // as in messages
  protocol::Scope scope;

  std::vector<std::string> identifying_symbols;  // any one shows that a program uses it
  std::string_view identifying_text;             // shows the same in a stripped program
  std::vector<std::string> region_symbols;  // the probe needs all to find a test's start and end
  std::vector<std::string> fork_symbols;    // and these to fork after the framework's start-up

  Arguments (*list_arguments)(Arguments own, const std::string& report_path);
  std::vector<Case> (*read_list)(const Arguments& own, std::string_view output,
                                 std::string_view report);
  Arguments (*run_arguments)(Arguments own, const Case& wanted, const std::string& report_path);
  CaseReport (*confirm)(const Case& wanted, std::string_view report);
  bool skip_has_exit_code = false;  // a run whose only case skipped itself exits with an error

  CaseSelection selection = CaseSelection::by_placeholder;
  // For by_name_in_probe: the arguments that run every case, and what it prints as a case starts.
  Arguments (*arguments_for_all)(Arguments own) = nullptr;
  std::string_view test_started_line;
  // For by_placeholder: a selector that matches no case, and the bytes in which the framework keeps
  // a selector once it has read its arguments. Those are the same size for every selector.
  std::string placeholder;
  std::string (*in_memory)(std::string selector) = nullptr;

  // The arguments for measuring the set-up, if the probe can skip the framework's tests. They run
  // the set-up of every one of `cases`. If this is null, the placeholder is selected instead.
  Arguments (*setup_arguments)(Arguments own, const std::vector<Case>& cases) = nullptr;
  int no_case_exit_code = 0;  // what it may exit with if its arguments select no case

  // CTest's patterns are meant for a program that was started without grindgate's arguments. The
  // first function returns the output that the report took from the test. The second rewrites the
  // output of `arguments_for_all` as if only one case had been selected. Either may be null.
  std::string (*captured_output)(std::string_view report) = nullptr;
  std::string (*output_for_one_case)(std::string_view output) = nullptr;

  FrameworkCode code;
  std::optional<CtestConventions> ctest;

  // Earlier releases measured its programs as one test, and that is still done for any region but
  // `test`.
  bool may_be_one_test = false;
  // If its list is only printed: the flag that empties it, which leaves what main itself prints.
  std::string_view flag_to_list_nothing;
  std::map<std::string, std::string> variables;  // set unless the target's `env` has them
};

// A framework may have a row for each major version, newest first. A program that uses several
// frameworks, such as gMock under Catch2, is taken for the first of them in this list.
std::span<const Framework* const> frameworks();
// The first row with this name, or null.
const Framework* find_framework(std::string_view name);

// Whether a function of the project, given by its plain name, may hold code that a framework's
// macros wrote to register tests.
bool may_register_tests(std::string_view function);

const Framework& gtest();
const Framework& catch2_v3();
const Framework& catch2_v2();
const Framework& doctest();
const Framework& boost_test();
const Framework& google_benchmark();
const Framework& unity();
const Framework& cmocka();
const Framework& libcheck();
// For a target with `case_functions`. It is not among frameworks().
const Framework& function_cases();

// For frameworks that select a case by name: the selector at the fixed size that the probe
// overwrites. A longer selector is cut, so that it matches no case and the run is refused.
std::string padded(std::string selector, char filler);
std::string placeholder_name();

}  // namespace grindgate
