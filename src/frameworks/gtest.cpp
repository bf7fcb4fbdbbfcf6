#include <algorithm>
#include <set>

#include "frameworks/xml_report.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string gtest_name(pugi::xml_node test) {
  return attribute_of(test.parent(), "name") + '.' + attribute_of(test, "name");
}

Arguments gtest_list_arguments(Arguments own, const std::string& report_path) {
  return std::move(own) + Arguments{"--gtest_list_tests", "--gtest_output=xml:" + report_path};
}

std::vector<Case> gtest_list(const Arguments& own, std::string_view output,
                             std::string_view report) {
  const bool runs_disabled = std::ranges::count(own, "--gtest_also_run_disabled_tests") > 0;
  const XmlReport list(report);
  std::vector<Case> cases;
  for (const auto test : list.all("testcase")) {
    Case found{gtest_name(test), attribute_of(test.parent(), "name"), gtest_name(test)};
    const std::string name = attribute_of(test, "name");
    const auto is_disabled = [](const std::string& part) {
      return contains('/' + part, "/DISABLED_");
    };
    found.disabled = !runs_disabled && (is_disabled(found.suite) || is_disabled(name));
    std::ranges::replace_if(
        found.selector, [](char c) { return c == '-' || c == ':'; }, '?');
    cases.push_back(std::move(found));
  }
  // Some versions leave the filter out of the XML, so the printed list has the last word.
  if (std::ranges::none_of(own,
                           [](const std::string& word) { return word.starts_with("--gtest_f"); }))
    return cases;
  std::set<std::string> printed;
  std::string suite;
  for (const auto line : split(output, '\n')) {
    const std::string name(trim(line.substr(0, line.find("  # "))));
    if (line.starts_with("  ")) printed.insert(suite + name);
    if (!line.starts_with("  ")) suite = name;
  }
  std::erase_if(cases, [&](const Case& test) { return !printed.contains(test.name); });
  return cases;
}

Arguments gtest_run_arguments(Arguments own, const Case& wanted, const std::string& report_path) {
  return gtest_arguments_for_all(std::move(own)) +
         Arguments{"--gtest_filter=" + wanted.selector, "--gtest_output=xml:" + report_path};
}

CaseReport gtest_confirm(const Case& wanted, std::string_view text) {
  const XmlReport report(text);
  if (!report.all("failure").empty()) return {Outcome::failed};
  auto tests = report.all("testcase");
  std::erase_if(tests, [](auto test) { return attribute_of(test, "status") != "run"; });
  expect_only(wanted, tests, gtest_name);
  return {attribute_of(tests[0], "result") == "skipped" ? Outcome::skipped : Outcome::measured};
}

}  // namespace

Arguments gtest_arguments_for_all(Arguments own) {
  return std::move(own) + Arguments{"--gtest_repeat=1", "--gtest_shuffle=0", "--gtest_color=no",
                                    "--gtest_print_time=0"};
}

const Framework& gtest() {
  static const Framework framework{
      "gtest",
      "GoogleTest",
      protocol::Scope::gtest,
      {"_ZN7testing8internal23MakeAndRegisterTestInfo*", "_ZN7testing8UnitTest3RunEv",
       "_ZN7testing8internal17TestEventRepeater11OnTestStart*"},
      "This program contains tests written using ",
      {"_ZN7testing8internal17TestEventRepeater11OnTestStartERKNS_8TestInfoE",
       "_ZN7testing8internal17TestEventRepeater9OnTestEndERKNS_8TestInfoE"},
      // The probe reads the names from GoogleTest's own strings, so it must know their layout.
      {"_ZN7testing9TestSuite3RunEv", "_ZN7testing8TestInfo3RunEv",
       "_ZN7testing8TestInfoC*NSt7__cxx11*",
       "_ZN7testing8internal17TestEventRepeater16OnTestPartResultERKNS_14TestPartResultE"},
      gtest_list_arguments,
      gtest_list,
      gtest_run_arguments,
      gtest_confirm};
  return framework;
}

}  // namespace grindgate
