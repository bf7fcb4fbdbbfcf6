#include <algorithm>

#include "frameworks/xml_report.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

Case catch_case(std::string_view name) {
  Case found{std::string(name)};
  for (const char c : name) {
    if (contains(found.selector.empty() ? "\\,[]\"~-#" : "\\,[]\"", {&c, 1}))
      found.selector += '\\';
    found.selector += c;
  }
  return found;
}

Arguments catch3_list_arguments(Arguments own, const std::string& report_path) {
  return std::move(own) +
         Arguments{"--list-tests", "--order", "decl", "-r", "xml", "-o", report_path};
}

std::vector<Case> catch3_list(const Arguments&, std::string_view, std::string_view report) {
  const XmlReport list(report);
  if (list.all("MatchingTests").empty())
    throw refusal("the framework's report is no list of tests");
  std::vector<Case> cases;
  for (const auto test : list.all("TestCase"))
    cases.push_back(catch_case(test.child_value("Name")));
  return cases;
}

Arguments catch2_list_arguments(Arguments own, const std::string&) {
  return std::move(own) + Arguments{"--list-test-names-only"};
}

std::vector<Case> catch2_list(const Arguments&, std::string_view output, std::string_view) {
  if (contains(output, "Error(s) in input:")) throw refusal("it rejected its arguments");
  std::vector<Case> cases;
  for (auto name : split(output, '\n')) {
    if (name.starts_with("\"#") && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    if (!name.empty()) cases.push_back(catch_case(name));
  }
  return cases;
}

// Catch2 joins the user's own test specification to this one with "and".
Arguments catch_run_arguments(Arguments own, const Case& wanted, const std::string& report_path) {
  const bool seeded = std::ranges::any_of(
      own, [](const std::string& argument) { return argument.starts_with("--rng-seed"); });
  if (!seeded) own = std::move(own) + Arguments{"--rng-seed", "1"};
  return Arguments{wanted.selector} + std::move(own) + Arguments{"-r", "xml", "-o", report_path};
}

CaseReport catch_confirm(const Case& wanted, std::string_view text) {
  const XmlReport report(text);
  const auto tests = report.all("TestCase");
  expect_only(wanted, tests, [](pugi::xml_node test) { return attribute_of(test, "name"); });
  const auto result = tests[0].child("OverallResult");
  if (!result.attribute("success").as_bool()) {
    std::vector<std::string> failures;
    for (const char* kind : {"Expression", "Exception", "Failure", "FatalErrorCondition"}) {
      for (const auto node : report.all(kind)) {
        failures.push_back(
            fmt::format("{}:{}: {}{}", attribute_of(node, "filename"), attribute_of(node, "line"),
                        trim(node.child_value("Original")), trim(node.child_value())));
      }
    }
    return {Outcome::failed, join(failures, "\n")};
  }
  return {result.attribute("skips").as_int() > 0 ? Outcome::skipped : Outcome::measured};
}

// The XML reporter redirects std::cout and std::cerr into its report.
std::string catch_captured_output(std::string_view text) {
  const XmlReport report(text);
  std::string output;
  for (const char* stream : {"StdOut", "StdErr"}) {
    for (const auto node : report.all(stream)) output.append(trim(node.child_value())) += '\n';
  }
  return output;
}

}  // namespace

const Framework& catch2_v3() {
  static const Framework framework{
      .name = "catch2",
      .title = "Catch2",
      .scope = protocol::Scope::catch2,
      .identifying_symbols = {"_ZN5Catch7AutoReg*", "_ZN5Catch11XmlReporter16testCaseStarting*"},
      .identifying_text = "which test or tests to use",
      .region_symbols = {"_ZN5Catch11XmlReporter16testCaseStartingERKNS_12TestCaseInfoE",
                         "_ZN5Catch11XmlReporter13testCaseEndedERKNS_13TestCaseStatsE"},
      .fork_symbols = {"_ZN5Catch7Session11runInternalEv"},
      .list_arguments = catch3_list_arguments,
      .read_list = catch3_list,
      .run_arguments = catch_run_arguments,
      .confirm = catch_confirm,
      .skip_has_exit_code = true,
      .placeholder = placeholder_name(),
      .in_memory = [](std::string selector) { return padded(std::move(selector), ' '); },
      .no_case_exit_code = 2,
      .captured_output = catch_captured_output,
      .code = {.libraries = {"libCatch2"},
               .namespaces = {"Catch::"},
               .test_callers = {"Catch::TestInvokerAs", "Catch::TestCase::invoke",
                                "Catch::RunContext::invokeActiveTestCase"},
               .numbered_tests = {"C_A_T_C_H_", "CATCH2_INTERNAL_TE"}},
      .ctest = CtestConventions{
          .escaped = ",[]\\;", .report_flags = {"--reporter ", "--out "}, .skip_return_code = 4}};
  return framework;
}

const Framework& catch2_v2() {
  static const Framework framework = [] {
    Framework older = catch2_v3();
    older.list_arguments = catch2_list_arguments;
    older.read_list = catch2_list;
    return older;
  }();
  return framework;
}

}  // namespace grindgate
